"""Splitting CSV, TSV and JSON Lines into rows."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from gistmill_engine.overrides import overriding
from gistmill_engine.patterns import lazy
from gistmill_engine.readers.tables.columns import Row, Table, find_header, is_text_name, same_name
from gistmill_shared.errors import GistmillError

# Between values: commas, comments, and the fence of a code block that they were copied from.
_JSON_GAP = lazy(r"(?:[\s,\ufeff]|//.*|```(?:jsonl?)?)*+")
_JSON = lazy(_JSON_GAP.pattern + r'(?:(?:\[\s*)?\{\s*"[^"\n]*"\s*:|\[\s*"[^\n]*",\s*")')
_LINE = lazy(r".*\n?")
_EXCEL_HINT = lazy(r'\s*"?sep=(.)"?\n', re.IGNORECASE)
_MARKDOWN_RULE = lazy(r"^\|? ?:?-{3,}:? ?\|", re.MULTILINE)
_SAMPLE_ROWS = 200
_TITLE_CHARACTERS = 200
# Quotes doubled, as the standard has it; quotes escaped; quotes that are only text.
_QUOTINGS: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"}, {"quoting": csv.QUOTE_NONE})
# A review can be longer than the module's default. The file's own size is bounded already.
_any_length = overriding("csv", csv.field_size_limit, csv.field_size_limit, 2**31 - 1)


@dataclass(frozen=True)
class _Shape:
    """How the opening rows look under one delimiter."""

    delimiter: str
    rows: list[Row]
    header: Row
    width: int
    # The share of the rows below the header that are `width` cells wide.
    regularity: float
    # People put a space after a comma or a semicolon, and programs do not.
    is_spaced: bool
    # Characters in rows that stand above the header or fall short of it.
    outside: int


def is_table(text: str, name: str, column: str | None) -> bool:
    """Prose has commas too, so a name or `column` settles what the content leaves open."""
    if _JSON.match(text) or _EXCEL_HINT.match(text):
        return True
    expected = column is not None or name.lower().endswith((".csv", ".tsv"))
    shape = _shape(text)
    opening = [cell for row in shape.rows[:3] for cell in row] + shape.header
    if column is not None and any(same_name(cell, column) for cell in opening):
        return True
    is_named = any(map(is_text_name, shape.header))
    if shape.width == 1:
        is_quoted = 2 * text.count('"\n"') >= len(shape.rows) > 2
        if expected:
            return column is None and (is_named or '\n"' in text)
        is_field = is_named and shape.header[0].islower() and " " not in shape.header[0]
        return (is_quoted or is_field) and not name.lower().endswith(".txt")
    # A document that has a table in it is still a document.
    if not expected and (shape.outside > _TITLE_CHARACTERS or _MARKDOWN_RULE.search(text)):
        return False
    if is_named and (expected or not shape.is_spaced):
        return shape.regularity >= 0.5
    if expected:
        return shape.regularity >= 0.8 and (bool(shape.header) or not shape.is_spaced)
    is_set_out = is_named or (not shape.is_spaced and (bool(shape.header) or shape.width > 2))
    return is_set_out and len(shape.rows) > 2 and shape.regularity >= 0.9


def parse(text: str, name: str, column: str | None) -> tuple[Table, str]:
    """The table, and the name of its format."""
    if _JSON.match(text):
        return _json_table(text, name)
    hint = _EXCEL_HINT.match(text)
    if hint:
        text = "\n" * hint[0].count("\n") + text[hint.end() :]
    delimiter = hint[1] if hint else _shape(text).delimiter
    rows = _rows(text, delimiter, name)
    return Table.of(rows, column), "tsv" if delimiter == "\t" else "csv"


def _shape(text: str) -> _Shape:
    """The shape under the delimiter that fits best."""
    shapes = [
        _shape_under(delimiter, text[:200_000])
        for delimiter in "\t;|,"
        if delimiter == "\t" or delimiter in text
    ]
    split = [shape for shape in shapes if shape.width > 1 and shape.regularity >= 0.5]
    whole = shapes[0]
    if whole.width == 1 and (whole.header or not split) and not any(s.header for s in split):
        # A delimiter that cannot occur keeps unquoted commas in the text.
        return replace(whole, delimiter="\0")
    return max(
        split or [whole], key=lambda s: (bool(s.header), not s.is_spaced, s.regularity, s.width)
    )


@_any_length
def _shape_under(delimiter: str, text: str) -> _Shape:
    # The space before a quote moves inside it, where it still shows and no longer hides the quote.
    lines = _lines(text.replace(f'{delimiter} "', f'{delimiter}" '))
    reader = csv.reader((line for line in lines if not line.startswith("# ")), delimiter=delimiter)
    rows = list(islice(filter(_has_cells, reader), _SAMPLE_ROWS))
    at = find_header(rows)
    header, above, body = ([], [], rows) if at is None else (rows[at], rows[:at], rows[at:])
    widths = Counter(map(len, body))
    width = len(header) or max(widths, key=widths.__getitem__, default=1)
    joints = [cell for row in rows for cell in row[1:] if cell]
    return _Shape(
        delimiter,
        rows,
        header,
        width,
        regularity=widths[width] / max(len(body), 1),
        is_spaced=2 * sum(cell[0] == " " for cell in joints) > len(joints),
        outside=sum(len("".join(row)) for row in above + [r for r in body if 2 * len(r) <= width]),
    )


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _has_cells(row: Sequence[str]) -> bool:
    return any(map(str.strip, row))


@_any_length
def _rows(text: str, delimiter: str, name: str) -> list[Row]:
    """Every row, under the first way of quoting that makes sense of the whole file."""
    fault = ""
    edge = re.escape(delimiter) + "\n"
    quotes_cells = delimiter != "\t" and re.search(f'[{edge}]"[^"\n]*"[{edge}]', text)
    for quoting in _QUOTINGS[:-1] if quotes_cells else _QUOTINGS:
        reader = csv.reader(
            _lines(text), delimiter=delimiter, skipinitialspace=True, strict=True, **quoting
        )
        rows, lines, read = [], [], 0
        try:
            for row in reader:
                if _has_cells(row):
                    rows.append(row)
                    lines.append(read + 1)
                read = reader.line_num
        except csv.Error:
            fault = fault or f"a quote in the row at line {read + 1} does not close its cell"
            continue
        wide = _too_wide(rows, delimiter)
        if wide is None:
            return rows
        fault = fault or f"the row at line {lines[wide]} has more cells than the header"
    raise GistmillError(
        "corrupt_file",
        f"In {name}, {fault}. Put such text in double quotes, and double any quote inside it.",
    )


def _too_wide(rows: list[Row], delimiter: str) -> int | None:
    """The first row whose cells cannot be matched to the header's."""
    at = find_header(rows[:_SAMPLE_ROWS])
    if at is None:
        return None
    width = len(rows[at])
    for index, row in enumerate(rows):
        if index > at and _has_cells(row[width:]):
            if not is_text_name(rows[at][-1]):
                return index
            # Unquoted delimiters in a closing text column can only be part of the text.
            row[width - 1 :] = [f"{delimiter} ".join(row[width - 1 :])]
    return None


def _json_table(text: str, name: str) -> tuple[Table, str]:
    values = list(_json_values(text, name))
    format = "jsonl"
    if len(values) == 1:
        # One array, or one object that holds the array.
        inside = list(values[0].values()) if isinstance(values[0], dict) else values
        lists = [
            value
            for value in inside
            if isinstance(value, list) and (inside is values or any(map(_is_record, value)))
        ]
        if lists:
            values, format = max(lists, key=len), "json"
    names = list(dict.fromkeys(key for value in values for key in _cells(value)))
    return Table(names, values, _cells), format


def _cells(value: Any) -> dict[str, str]:
    return dict(_fields(value if _is_record(value) else {"text": value}))


def _is_record(value: object) -> bool:
    return isinstance(value, dict)


def _json_values(text: str, name: str) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(strict=False), 0
    while (space := _JSON_GAP.match(text, at)) and (at := space.end()) < len(text):
        try:
            value, at = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            start = getattr(error, "pos", at) if text[at] == "[" else at
            line = text.count("\n", 0, start) + 1
            message = f"Line {line} of {name} is not valid JSON. Mend or remove it."
            raise GistmillError("corrupt_file", message) from None
        yield value


def _fields(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            if prefix.count(".") < 5:
                yield from _fields(value, f"{prefix}{key}.")
        elif isinstance(value, list):
            yield prefix + key, " ".join(item for item in value if isinstance(item, str))
        else:
            yield prefix + key, "" if value is None else str(value)
