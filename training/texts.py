"""Reading the texts that models learn from, and knowing a labelled sentence again."""

import hashlib
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_file
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options

_KEY_LETTERS = 60


def key_of(sentence: str) -> str:
    """A hash of its first letters and digits, so that a file of labels holds no text."""
    letters = re.sub(r"[\W_]+", "", sentence.lower())[:_KEY_LETTERS]
    return hashlib.sha256(letters.encode()).hexdigest()[:8]


def as_uploaded(name: str, content: str | Path) -> Document:
    """A text or a file, read as an upload of this name would be."""
    with TemporaryDirectory() as scratch:
        file = content if isinstance(content, Path) else Path(scratch, "text")
        if isinstance(content, str):
            file.write_text(content, encoding="utf-8")
        context = Context(EngineSettings(), Path(scratch))
        return read_file(Source(name, file=file), Options(), context)
