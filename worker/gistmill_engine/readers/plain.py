"""Plain text files."""

from dataclasses import replace
from pathlib import Path

from charset_normalizer import from_path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_text
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    text = storable(str(from_path(file).best() or ""))
    return read_text(replace(source, text=text)).model_copy(update={"format": "txt"})
