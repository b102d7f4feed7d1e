"""Table rows, which the readers give as cells between bars, with the names of their columns."""

import re
from collections.abc import Iterable, Sequence

_BAR = " | "
_DIGIT = re.compile(r"\d")
# A column may be named for a year or a quarter, but no name is only some other number.
_FIGURE = re.compile(r"(?!(?:19|20)\d\d$)[\W\d]*\d[\W\d]*")


def headers_of(texts: Sequence[str], asides: Iterable[int]) -> dict[int, int]:
    """For each row of a table whose first row names its columns, that first row."""
    firsts: dict[int, int] = {}
    for row in asides:
        if _BAR in texts[row]:
            firsts[row] = firsts.get(row - 1, row)
    return {
        row: first
        for row, first in firsts.items()
        if first < row and _is_header(texts[first].split(_BAR), texts[row].split(_BAR))
    }


def named_cells(row: str, header: str) -> str | None:
    """Such as "Region: Chile; Staff: 42". None if an empty cell leaves the columns in doubt."""
    cells, names = row.split(_BAR), header.split(_BAR)
    if len(cells) != len(names):
        return None
    return "; ".join(f"{name.rstrip(':')}: {cell}" for name, cell in zip(names, cells, strict=True))


def _is_header(names: list[str], cells: list[str]) -> bool:
    """Two columns are often a form, with a name and a value in each row."""
    if any(_FIGURE.fullmatch(name) for name in names):
        return False
    return len(cells) > 2 or bool(_DIGIT.search(cells[-1]) and not _DIGIT.search(names[-1]))
