"""Reading texts and their reference summaries from JSON Lines or CSV."""

import gzip
import io
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gistmill_engine.readers.decoding import decode
from gistmill_engine.readers.tables.delimited import parse
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import storable

_TEXT_COLUMNS = ("text", "texts", "article", "document", "body", "content")
_SUMMARY_COLUMNS = ("summaries", "summary", "highlights", "abstract", "reference")
_GZIP = b"\x1f\x8b"

Row = dict[str, Any]


@dataclass(frozen=True)
class Example:
    """`texts` are summarized together. Either list is empty where its cell is."""

    row: int
    title: str | None
    texts: list[str]
    references: list[str]


def read_examples(
    file: Path, text_column: str | None = None, summary_column: str | None = None
) -> Iterator[Example]:
    text_names = (text_column,) if text_column else _TEXT_COLUMNS
    summary_names = (summary_column,) if summary_column else _SUMMARY_COLUMNS
    required = {"--text-column": text_names, "--summary-column": summary_names}
    for number, cells in enumerate(_rows_with(file, required), 1):
        title = " ".join(_strings(cells, ["title"])) or None
        yield Example(number, title, _strings(cells, text_names), _strings(cells, summary_names))


def read_texts(file: Path, text_column: str | None = None) -> Iterator[str]:
    names = (text_column,) if text_column else _TEXT_COLUMNS
    for cells in _rows_with(file, {"--text-column": names}):
        yield from _strings(cells, names)


def _rows_with(file: Path, required: Mapping[str, Sequence[str]]) -> Iterator[Row]:
    """`required` has the names that a column may go by, under the flag that names another."""
    for index, row in enumerate(_rows(file)):
        cells = {name.strip().lower(): value for name, value in row.items()}
        if index == 0:
            for flag, names in required.items():
                _require_column(file, cells, names, flag)
        yield cells


def _require_column(file: Path, cells: Row, names: Sequence[str], flag: str) -> None:
    if not any(name.lower() in cells for name in names):
        raise GistmillError(
            "invalid_request",
            f"{file.name} has no column named {' or '.join(names)}. "
            f"Name one of these with {flag}: {', '.join(cells)[:200]}.",
        )


def _strings(cells: Row, names: Sequence[str]) -> list[str]:
    value = next(filter(None, (cells.get(name.lower()) for name in names)), None)
    values = value if isinstance(value, list) else [value]
    return [storable(each) for each in values if isinstance(each, str) and each.strip()]


def _rows(file: Path) -> Iterator[Row]:
    """JSON is read here because the engine's table reader joins a list into one text."""
    text = _text(file).lstrip()
    if text.startswith("["):
        yield from (_object(file, row, "an item") for row in _json(file, text, "it"))
    elif text.startswith("{"):
        for number, line in enumerate(io.StringIO(text), 1):
            if line.strip():
                yield _object(file, _json(file, line, f"line {number}"), f"line {number}")
    elif text:
        table, _ = parse(text, file.name, None)
        yield from (dict.fromkeys(table.names, "") | dict(row) for row in table.records)


def _text(file: Path) -> str:
    try:
        content = file.read_bytes()
        decoded = decode(gzip.decompress(content) if content[:2] == _GZIP else content)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise GistmillError("corrupt_file", f"{file.name} is a damaged gzip file.") from None
    except OSError as error:
        raise GistmillError("not_found", f"Cannot read {file}: {error.strerror}.") from None
    if decoded is None:
        raise GistmillError("unsupported_format", f"Save {file.name} as JSON Lines or CSV.")
    return decoded


def _json(file: Path, text: str, place: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise GistmillError(
            "corrupt_file", f"Cannot read {file.name}: {place} is not JSON ({error.msg})."
        ) from None


def _object(file: Path, row: object, place: str) -> Row:
    if not isinstance(row, dict):
        raise GistmillError("corrupt_file", f"In {file.name}, {place} is not a JSON object.")
    return row
