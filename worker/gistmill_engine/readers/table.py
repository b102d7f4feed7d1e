"""Reviews and other rows of text in CSV, TSV or JSON Lines: each row's text is a passage."""

import re
from pathlib import Path

from gistmill_engine.builder import DocumentBuilder
from gistmill_engine.context import Context, Source
from gistmill_engine.readers.columns import Table, same_name, text_column
from gistmill_engine.readers.decoding import text_of
from gistmill_engine.readers.delimited import parse
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

# Shops export reviews as they stored them, with these for line breaks.
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    table, format = parse(text_of(file, source), source.name, options.column)
    return read_rows(table, source, options).build(name=source.name, format=format, read_by="table")


def read_rows(table: Table, source: Source, options: Options) -> DocumentBuilder:
    column = text_column(table, options.column, source.name)
    speaker = next((name for name in table.names if same_name(name, "speaker")), None)
    builder = DocumentBuilder()
    for record in table.records:
        said_by = record.get(speaker, "").strip() if speaker else None
        builder.add(_LINE_BREAK.sub(" ", record.get(column, "")), speaker=said_by or None)
    return builder
