"""Plain text files."""

from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import limits
from gistmill_engine.text.blocks import find_blocks, heading_levels
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    # Submitted text, which comes here too, has no need of the detector of character sets.
    from gistmill_engine.readers.decoding import text_of

    return read_plain(text_of(file, source), source, context)


def read_plain(text: str, source: Source, context: Context) -> Document:
    limits.check_length(len(text), source.name, context.settings)
    return plain_document(text, source.name, "txt")


def plain_document(text: str, name: str, format: str) -> Document:
    blocks = find_blocks(text)
    levels = heading_levels(text, blocks)
    return Document(
        name=name, format=format, read_by="text", text=text, blocks=blocks, heading_levels=levels
    )
