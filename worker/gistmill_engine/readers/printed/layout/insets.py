"""Finding the boxes of a page that are no part of its main text: tables, figures and notes."""

from collections.abc import Iterator
from typing import NamedTuple

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.lines import Line
from gistmill_engine.readers.printed.layout.order import Box
from gistmill_engine.readers.printed.layout.spelling import word_count
from gistmill_engine.text.blocks import ends_sentence

CAPTION = lazy(
    r"(?i:fig(?:ure|ura|\.)?|tab(?:le|leau|elle|la|ela|ella|\.)|abb(?:ildung|\.)|chart|exhibit"
    r"|listing|photo|graphique|cuadro|рис(?:унок|\.)|таблица|شكل|جدول|चित्र|[图表図])"
    r" ?(?>[A-Z]?\d+(?:[.-]\d+)*[a-z]?|[IVX]+)(?: ?[:：|—–-]|\.| [A-Z\u3400-\u9fff]|$)"
    r"|(?:Sources?|Quelle|Fuente) ?:"
)
_NOTE = lazy(r"\d{1,3} ?\D|[*∗†‡§¶©]")
# A cell with more lines than this is more likely a column of the page.
_TALLEST_CELL = 9


class Grid(NamedTuple):
    top: float
    bottom: float
    left: float
    right: float


def small_print(boxes: list[Box], body_size: float, height: float) -> set[int]:
    """The boxes that are footnotes or part of a figure, by their places in the drawing order."""
    small = [box for box in boxes if box.lines[0].size < 0.93 * body_size]
    if not small:
        return set()
    main = [box for box in boxes if box.lines[0].size >= 0.93 * body_size and _is_text(box)]
    captions = [box for box in boxes if CAPTION.match(box.lines[0].text)]
    return {
        box.drawn
        for box in small
        if (box.lines[0].size < 0.88 * body_size and _is_in_figure(box, main, captions))
        or _is_footnote(box, main, height)
    }


def _is_text(box: Box) -> bool:
    return len(box.lines[0].text) > 25 or len(box.lines) > 3


def _in_column(box: Box, others: list[Box]) -> list[Box]:
    return [other for other in others if other.left < box.right and other.right > box.left]


def _is_footnote(box: Box, main: list[Box], height: float) -> bool:
    """Small print at the foot of a column of the main text."""
    if box.top < (0.4 if _NOTE.match(box.lines[0].text) else 0.7) * height:
        return False
    column = _in_column(box, main)
    return bool(column) and all(other.top < box.top for other in column)


def _is_in_figure(box: Box, main: list[Box], captions: list[Box]) -> bool:
    """Small print with no main text between it and a caption."""
    for caption in _in_column(box, captions):
        upper, lower = sorted((box.top, caption.top))
        if not any(upper < other.top < lower for other in _in_column(box, main)):
            return True
    return False


def tables(boxes: list[Box]) -> Iterator[Grid]:
    """Two or more rows, each close under the last."""
    table, count, reach = Grid(0, 0, 0, 0), 0, 0.0
    for row, size in sorted(_rows(boxes)):
        if (
            count
            and row.top - table.bottom < reach
            and row.left < table.right > table.left < row.right
        ):
            bottom, left = max(table.bottom, row.bottom), min(table.left, row.left)
            table, count = Grid(table.top, bottom, left, max(table.right, row.right)), count + 1
        else:
            if count > 1:
                yield table
            table, count = row, 1
        reach = 6 * size
    if count > 1:
        yield table


def _rows(boxes: list[Box]) -> Iterator[tuple[Grid, float]]:
    """Lines of three or more cells, and as many short boxes drawn side by side."""
    row: list[Box] = []
    for box in [*sorted(boxes, key=lambda box: box.drawn), None]:
        if box and row and _is_beside(row[-1], box):
            row.append(box)
            continue
        if sum([len(cell.lines[0].cells) or 1 for cell in row]) > 2:
            top, bottom = min(cell.top for cell in row), max(cell.bottom for cell in row)
            if len(row) > 1:
                yield Grid(top, bottom, row[0].left, row[-1].right), row[0].lines[0].size
        if box:
            row = [box]
            for line in [line for line in box.lines if len(line.cells) > 2]:
                yield Grid(line.y - line.size, line.y, line.left, line.right), line.size


def _is_beside(before: Box, box: Box) -> bool:
    if box.left < before.right or box.top > before.bottom or box.bottom < before.top:
        return False
    return max(len(before.lines), len(box.lines)) <= _TALLEST_CELL and not _runs_on(before, box)


def _runs_on(before: Box, box: Box) -> bool:
    """Short columns of one width, with a sentence that goes from one to the next."""
    last, first = before.lines[-1], box.lines[0]
    if len(before.lines) < 3 or not first.text[0].islower() or ends_sentence(last.text):
        return False
    width = before.right - before.left
    is_full = word_count(last.text) > 3 and last.right - last.left > 0.7 * width
    return is_full and abs(box.right - box.left - width) < 0.2 * width


def is_cell(lines: list[Line], table: Grid) -> bool:
    if lines[-1].y < table.top or lines[0].y > table.bottom + 1 or len(lines) > _TALLEST_CELL:
        return False
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    if len(lines) > 3 and right - left > 22 * lines[0].size:
        return False
    inside = left < table.right and right > table.left
    return inside and right - left < 0.6 * (max(table.right, right) - min(table.left, left))
