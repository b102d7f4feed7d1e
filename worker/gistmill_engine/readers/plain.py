"""Plain text files."""

from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import limits
from gistmill_engine.readers.decoding import text_of
from gistmill_engine.text.blocks import find_blocks
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    return read_plain(text_of(file, source), source, context)


def read_plain(text: str, source: Source, context: Context) -> Document:
    limits.check_length(len(text), source.name, context.settings)
    return Document(
        name=source.name, format="txt", read_by="text", text=text, blocks=find_blocks(text)
    )
