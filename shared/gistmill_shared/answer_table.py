"""Answers as CSV: a row for each result, and a column for each question."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

from gistmill_shared.control_characters import one_line
from gistmill_shared.schemas.results import Answer

# Without this mark, Excel takes UTF-8 for the machine's own code page.
_BYTE_ORDER_MARK = "\ufeff"
# What a spreadsheet would run as a formula, or turn into a number or a date.
_NOT_TEXT = re.compile(r"[-+=@－＋＝＠]|[\W\d]+$")


class Row(NamedTuple):
    file: str
    answers: Sequence[Answer]
    error: str | None = None


def answer_table(rows: Sequence[Row]) -> str:
    """A cell is empty where there is no answer. Only if a file failed is there an error column."""
    asked = next((row.answers for row in rows if row.answers), ())
    has_errors = any(row.error for row in rows)
    lines = [["file", *(own.name or own.question for own in asked), *["error"] * has_errors]]
    for file, answers, error in rows:
        texts = [own.text or "" for own in answers] or [""] * len(asked)
        lines.append([file, *texts, *[error or ""] * has_errors])
    table = io.StringIO()
    # Every cell is quoted, since some spreadsheets also split at semicolons.
    csv.writer(table, quoting=csv.QUOTE_ALL).writerows(map(_as_text, line) for line in lines)
    return _BYTE_ORDER_MARK + table.getvalue()


def _as_text(cell: str) -> str:
    text = one_line(cell)
    return f"'{text}" if _NOT_TEXT.match(text) else text
