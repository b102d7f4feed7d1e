"""Finding a table's header, and the column that holds its text."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from gistmill_engine.patterns import lazy
from gistmill_shared.errors import GistmillError

Row = list[str]

_NAME_PARTS = lazy(r"[A-Z]?[a-z]+(?![^\W\d_])|[A-Z]?[a-z]+(?=[A-Z])|[^\W\d_]+")
_TEXT_WORDS = {
    *("text", "review", "reviews", "reviewtext", "body", "comment", "comments", "content"),
    *("feedback", "message", "response", "answer", "verbatim", "opinion", "utterance", "tweet"),
    *("texte", "avis", "commentaire", "texto", "comentario", "reseña", "kommentar", "bewertung"),
    *("testo", "recensione", "отзыв", "текст", "评论", "内容", "レビュー", "本文", "리뷰"),
}
# `review_title` and `comment_id` are about the text.
_ABOUT_WORDS = {
    *("id", "title", "headline", "summary", "date", "time", "url", "urls", "link", "name"),
    *("username", "author", "count", "length", "rating", "score", "type", "language"),
}
_NOT_A_LABEL = lazy(r"^[\W\d]+$|(?<!\b[Nn][Oor])[.!。]$|://")
_TITLE_ROWS = 12
SAMPLE_ROWS = 2000
_LISTED_NAMES = 40
# How many times more text than the next a column must hold to be the obvious one.
_CLEAR_LEAD = 2.5


@dataclass(frozen=True)
class Table:
    """`cells` gives a row's cells by name. Made on demand, they take no memory."""

    names: list[str]
    rows: Sequence[Any]
    cells: Callable[[Any], Mapping[str, str]]

    @property
    def records(self) -> Iterator[Mapping[str, str]]:
        return map(self.cells, self.rows)

    @classmethod
    def of(cls, rows: Sequence[Row], column: str | None) -> Self:
        """Rows above the header are a title. With no header, columns go by their numbers."""
        at = find_header(rows[:SAMPLE_ROWS], column)
        header = [""] * max(map(len, rows), default=0) if at is None else rows[at]
        names: dict[str, None] = {}
        for number, cell in enumerate(header, 1):
            name = " ".join(cell.split())
            names[name if name and name not in names else str(number)] = None
        body = rows if at is None else [row for row in rows[at + 1 :] if row != header]
        return cls(list(names), body, lambda row: dict(zip(names, row, strict=False)))


def same_name(one: str, other: str) -> bool:
    return re.sub(r"[\s_-]", "", one).casefold() == re.sub(r"[\s_-]", "", other).casefold()


def is_text_name(name: str) -> bool:
    if name.endswith((".", "!")):
        return False
    words = [word.lower() for word in _NAME_PARTS.findall(name[:100])]
    return 0 < len(words) <= 4 and bool(_TEXT_WORDS & {*words}) and not _ABOUT_WORDS & {*words}


def find_header(rows: Sequence[Row], column: str | None = None) -> int | None:
    """The first row that is as full as those below it, if it holds nothing but labels."""
    # The first cell always counts, since a column of row numbers often has no name.
    filled = [1 + sum(bool(cell.strip()) for cell in row[1:]) for row in rows]
    counts = Counter(filled)
    usual = max(counts, key=lambda count: (counts[count], count), default=0)
    full = [index for index, count in enumerate(filled[:_TITLE_ROWS]) if count >= min(usual, 2)]
    labelled = [index for index in full if _is_labels(rows[index])]
    named = [index for index in full if _names_the_text(rows[index], column)]
    for index in named:
        # A title can mention reviews just above the header, and a review can further down.
        is_title = index + 1 in named and index + 1 in labelled and usual > 1
        if not is_title and all(
            filled[at] < filled[index] or at in named for at in full if at < index
        ):
            return index
    first = rows[0] if rows else []
    if len(first) == 1 and usual > 1 and not labelled and is_text_name(first[0]):
        return 0
    complete = next((index for index in full if filled[index] >= usual - (index in labelled)), None)
    return complete if complete in labelled and usual > 1 else None


def _names_the_text(row: Row, column: str | None) -> bool:
    if column:
        return any(same_name(cell, column) for cell in row)
    return any(map(is_text_name, row)) and 2 * sum(_is_labels([cell]) for cell in row) > len(row)


def _is_labels(row: Row) -> bool:
    cells = [cell.strip() for cell in row if cell.strip()]
    # A survey's header is its questions.
    return all(
        (len(cell.split()) <= 6 or cell.endswith("?"))
        and (cell == "#" or not _NOT_A_LABEL.search(cell))
        for cell in cells
    )


def text_column(table: Table, column: str | None, file_name: str) -> str:
    listed = ", ".join(f"“{name[:80]}”" for name in table.names[:_LISTED_NAMES])
    if not table.rows:
        raise GistmillError("no_text", f"{file_name} has a header but no rows.")
    if column is not None:
        for name in sorted(table.names, key=lambda name: name != column):
            if same_name(name, column):
                return name
        if column.isdecimal() and 0 < int(column) <= len(table.names):
            return table.names[int(column) - 1]
        message = f"{file_name} has no column “{column}”. Its columns are {listed}."
        raise GistmillError("unsupported_option", message)
    cells: dict[str, list[str]] = {name: [] for name in table.names}
    for row in table.rows[:: len(table.rows) // SAMPLE_ROWS + 1]:
        for name, cell in table.cells(row).items():
            cells[name].append(cell)
    amounts = {name: _prose(cells[name]) for name in table.names}
    wordy = sorted((name for name in amounts if amounts[name]), key=lambda name: -amounts[name])
    # Reviews of a word or two are still the text, where their column says so and none has more.
    wordy = wordy or [name for name in cells if is_text_name(name) and any(cells[name])]
    if not wordy:
        message = f"No column of {file_name} holds sentences. Name one as `column`: {listed}."
        raise GistmillError("no_text", message)
    best, *others = [name for name in wordy if is_text_name(name)] or wordy
    if others and amounts[best] < _CLEAR_LEAD * amounts[others[0]]:
        raise GistmillError(
            "unsupported_option",
            f"{file_name} has text in both “{best}” and “{others[0]}”. Name one as `column`. "
            f"Its columns are {listed}.",
        )
    return best


def _prose(cells: Sequence[str]) -> int:
    """Letters in the column's distinct cells, counting only those that read as phrases."""
    return sum(sum(map(str.isalpha, cell[:2000])) for cell in set(cells) if _is_phrase(cell))


def _is_phrase(cell: str) -> bool:
    # Scripts from Thai onward in Unicode include all those that are written without spaces.
    return len(cell.split(None, 2)) > 2 or (len(cell) > 5 and cell[1] >= "\u0e00")
