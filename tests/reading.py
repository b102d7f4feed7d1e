"""Reading a text, or bytes as an uploaded file, and looking at what came out."""

from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_file, read_text
from gistmill_engine.text.analysis import analyse
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options


class WentSlow(Exception):
    pass


class QuickContext(Context):
    """As on the quick queue, where slow work ends the run."""

    def go_slow(self):
        raise WentSlow


class Watching(Context):
    """Notes what the engine reports."""

    def __init__(self, context, **settings):
        super().__init__(context.settings.model_copy(update=settings), context.scratch())
        self.is_slow, self.fractions, self.checkpoints = False, defaultdict(list), []

    def go_slow(self):
        self.is_slow = True

    def progress(self, stage, fraction):
        self.fractions[stage].append(fraction)

    def keep_checkpoint(self, source, checkpoint):
        self.checkpoints.append(checkpoint)


class Keeping(Watching):
    """Also notes what is shown, and keeps what is derived, as the service does."""

    def __init__(self, context, **settings):
        super().__init__(context, **settings)
        self.shown, self.kept = [], {}

    def show(self, sentences):
        self.shown.append(list(sentences))

    def keep_derived(self, position, name, data):
        self.kept[position, name] = data

    def derived(self, position, name):
        return self.kept.get((position, name))


def context_with(**settings):
    """For work that writes no file."""
    return Context(EngineSettings(**settings), Path())


def documents(*texts, title=None):
    return [read_text(Source("text", text=text, title=title)) for text in texts]


def analysed(*texts, language="en", title=None):
    return analyse(documents(*texts, title=title), language)


def read(content, name="input.bin", settings=None, context_type=Context, **options):
    with TemporaryDirectory() as folder:
        file = Path(folder, "upload")
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        context = context_type(EngineSettings(**settings or {}), Path(folder, "scratch"))
        return read_file(Source(name, file=file), Options(**options), context)


def refusal(*arguments, **keywords):
    with pytest.raises(GistmillError) as raised:
        read(*arguments, **keywords)
    return raised.value


def texts(document):
    return [document.text[block.start : block.end] for block in document.blocks]


def kinds(document):
    return list(zip((block.kind for block in document.blocks), texts(document), strict=True))


def turns(document):
    return list(zip((block.speaker for block in document.blocks), texts(document), strict=True))
