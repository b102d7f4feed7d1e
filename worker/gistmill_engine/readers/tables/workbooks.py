"""Which of a workbook's sheets are read, as one table."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gistmill_engine.readers.tables.columns import SAMPLE_ROWS, Row, Table, find_header
from gistmill_shared.schemas.results import Notice


class Sheet(NamedTuple):
    length: int
    # Made on demand, since only the opening of most sheets is looked at.
    rows: Iterator[Row]


def main_table(
    sheets: Sequence[Sheet], name: str, column: str | None
) -> tuple[Table, list[Notice]]:
    """The longest sheet and all that have its header, with a warning if there are others."""
    opened = [(own, start) for own in sheets if (start := list(islice(own.rows, SAMPLE_ROWS)))]
    if not opened:
        return Table.of([], column), []
    longest, opening = max(opened, key=lambda pair: pair[0].length)
    at = find_header(opening, column)
    rows, left_out = [] if at is None else opening[: at + 1], 0
    for sheet, start in opened:
        if at is not None and opening[at] in start:
            rows += [*start[start.index(opening[at]) + 1 :], *sheet.rows]
        elif sheet is longest:
            rows += [*start, *sheet.rows]
        else:
            left_out += 1
    message = (
        f"Of the {len(opened)} sheets of {name}, the longest was read, with any that have the same "
        f"columns. That leaves out {left_out}. To summarize one, save it by itself."
    )
    warnings = [Notice(code="unread_sheet", message=message)] if left_out else []
    return Table.of(rows, column), warnings
