"""Reviews and other rows of text in CSV, TSV or JSON Lines: each row's text is a passage."""

import html
import re
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.patterns import lazy
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.decoding import text_of
from gistmill_engine.readers.tables.columns import Table, same_name, text_column
from gistmill_engine.readers.tables.delimited import parse
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

# Shops export reviews as they stored them, with HTML's tags and entities.
_LINE_BREAK = lazy(r"<br ?/?>|</?(?:p|div|li|[ou]l)>", re.IGNORECASE)
_EMPHASIS = lazy(r"</?(?:[biu]|em|strong|span)>", re.IGNORECASE)
_ENTITY = lazy(r"&#?\w{1,8};")
# What databases and data frames write for an empty cell.
_MISSING = frozenset(["n/a", "#n/a", "na", "nan", "null", "\\n"])


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    table, format = parse(text_of(file, source), source.name, options.column)
    return read_rows(table, source, options).build(name=source.name, format=format, read_by="table")


def read_rows(table: Table, source: Source, options: Options) -> DocumentBuilder:
    column = text_column(table, options.column, source.name)
    speaker = next((name for name in table.names if same_name(name, "speaker")), None)
    builder = DocumentBuilder()
    for record in table.records:
        said_by = record.get(speaker, "").strip() if speaker else None
        builder.add(_as_written(record.get(column, "")), speaker=said_by or None)
    return builder


def _as_written(cell: str) -> str:
    if len(cell) < 8 and cell.strip().lower() in _MISSING:
        return ""
    if "<" in cell:
        cell = _EMPHASIS.sub("", _LINE_BREAK.sub(" ", cell))
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), cell)
