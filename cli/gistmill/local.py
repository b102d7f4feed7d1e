"""Summarizing in this process, with no server."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING, Unpack

from gistmill.arguments import OptionArguments
from gistmill.inputs import WHAT_TO_GIVE, Given, Input, Urls, gather
from gistmill_engine import pipeline
from gistmill_engine.context import Context, Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.fields import parse, storable
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Result

if TYPE_CHECKING:
    from gistmill_shared.schemas.jobs import Stage

OnProgress = Callable[["Stage", float], None]
OnSentences = Callable[[Sequence[str]], None]


def summarize(
    text: Given = None,
    *,
    url: Urls = None,
    title: str | None = None,
    **options: Unpack[OptionArguments],
) -> Result:
    """Summarize a text, a `Path`, a list of those, or a `url`. The options are the HTTP API's."""
    checked = parse(Options, options) if options else _defaults()
    if "reel" in checked.include:
        raise GistmillError(
            "unsupported_option", "A reel is a file: use `Client.reel`, or `gistmill summarize`."
        )
    with run(gather(text, url, title), checked) as outcome:
        return outcome.result


@contextmanager
def run(
    inputs: Sequence[Input],
    options: Options,
    on_progress: OnProgress | None = None,
    on_sentences: OnSentences | None = None,
    *,
    owns_process: bool = False,
    documents: Sequence[Document] = (),
) -> Iterator[pipeline.Outcome]:
    """The outcome's reel lasts until the block ends. `documents` are the inputs, already read."""
    if not inputs:
        raise GistmillError("invalid_request", WHAT_TO_GIVE)
    sources = [_source(item, position) for position, item in enumerate(inputs)]
    context = _LocalContext(sources, on_progress, on_sentences)
    context.owns_process = owns_process
    try:
        for position, document in enumerate(documents):
            sources[position] = replace(sources[position], document=document)
        outcome = pipeline.run(sources, options, context)
        for described, document in zip(outcome.result.sources, outcome.documents, strict=True):
            described.text = document.text
        yield outcome
    finally:
        for folder in context.folders:
            shutil.rmtree(folder, ignore_errors=True)


class _LocalContext(Context):
    def __init__(
        self,
        sources: Sequence[Source],
        on_progress: OnProgress | None,
        on_sentences: OnSentences | None,
    ) -> None:
        variables = tuple(
            (name, os.environ[name]) for name in os.environ if name.startswith("GISTMILL_")
        )
        super().__init__(_settings(variables), Path())
        self.folders: list[Path] = []
        self._on_progress, self._sources = on_progress, sources
        self._on_sentences = on_sentences

    def scratch(self) -> Path:
        # Threads that ask at once may each make one.
        if not self.folders:
            self.folders.append(Path(mkdtemp(prefix="gistmill-")))
        return self.folders[0]

    def progress(self, stage: "Stage", fraction: float) -> None:
        if self._on_progress:
            self._on_progress(stage, fraction)

    def show(self, sentences: Sequence[str]) -> None:
        if self._on_sentences:
            self._on_sentences(sentences)

    def keep_derived(self, position: int, name: str, data: bytes) -> None:
        # A caller who asks again for a written summary means the model to be asked again.
        if not name.startswith("written-"):
            self._derived[position, name] = data

    def derived(self, position: int, name: str) -> bytes | None:
        return self._derived.get((position, name))

    @cached_property
    def _derived(self) -> dict[tuple[int, str], bytes]:
        return _derived_from(tuple(map(_identity, self._sources)))


@lru_cache(maxsize=1)
def _derived_from(sources: tuple[object, ...]) -> dict[tuple[int, str], bytes]:
    """Kept for the latest sources only, so that another question about them is quick."""
    return {}


def _identity(source: Source) -> object:
    """Equal for the same text or unchanged file. An address may give something new each time."""
    if source.file and source.file.is_file():
        return source.file, source.file.stat().st_mtime_ns, source.file.stat().st_size
    return object() if source.text is None else hash(source.text)


@lru_cache(maxsize=1)
def _settings(variables: tuple[tuple[str, str], ...]) -> EngineSettings:
    """Loading the settings takes longer than summarizing an article, so it is done on a change."""
    if not variables:
        return EngineSettings()
    from gistmill_shared.settings import load_settings

    return load_settings()


@cache
def _defaults() -> Options:
    return Options()


def _source(item: Input, position: int) -> Source:
    if isinstance(item, Path):
        return Source(storable(item.name), file=item.absolute(), position=position)
    return Source(item.name, text=item.text, title=item.title, url=item.url, position=position)
