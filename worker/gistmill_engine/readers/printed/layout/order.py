"""Grouping a page's lines into boxes, and putting the boxes in reading order."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter

from gistmill_engine.readers.printed.layout.glyphs import RIGHT_TO_LEFT
from gistmill_engine.readers.printed.layout.lines import Line, joined
from gistmill_engine.readers.printed.layout.spelling import is_formula, is_marker, word_count
from gistmill_engine.text.blocks import ends_sentence

# Boxes that a line may still join: one for each column that is drawn row by row, and a spare.
_OPEN_BOXES = 4
_DEEPEST = 12


@dataclass(slots=True)
class Box:
    """Lines of one size, each just under the last."""

    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float
    # Its place in the order that the file draws in.
    drawn: int


def boxes_in_order(lines: list[Line]) -> list[Box]:
    boxes = _boxes(_with_columns_parted(lines))
    sample = lines[:: len(lines) // 5 + 1]
    backwards = 2 * sum(bool(RIGHT_TO_LEFT.search(line.text)) for line in sample) > len(sample)
    return list(_ordered(boxes, backwards, 0))


def _with_columns_parted(lines: list[Line]) -> list[Line]:
    """After this, only the rows of tables have cells."""
    split = [line for line in lines if line.cells]
    if not split:
        return lines
    for line in split:
        if is_marker(line.cells[0].text):
            cells = [joined(line.cells[:2]), *line.cells[2:]]
            line.cells = cells if len(cells) > 1 else ()
    gutters = _gutters([line for line in split if line.cells])
    margins = Counter([round(line.left) for line in lines if len(line.text) > 30])
    parted: list[Line] = []
    for is_split, run in groupby(lines, key=lambda line: bool(line.cells)):
        rows = list(run)
        if not is_split:
            parted += rows
            continue
        for index, row in enumerate(rows):
            last = row.cells[-1]
            # The end of one column may happen to be level with the line drawn next.
            level = len(row.cells) == 2 and margins[round(last.left)] > 5 and len(last.text) > 30
            level = level and row.cells[0].left < last.left - 12 * row.size
            if level or (
                len(row.cells) < 5 and any(round(c.left / 4) in gutters for c in row.cells[1:])
            ):
                parted += row.cells
                continue
            is_prose = _is_loosely_set(row) or (parted and _is_stretched(row, parted[-1]))
            if is_prose and not _lines_up(row, rows[max(index - 1, 0) : index + 2]):
                row.cells = ()
            parted.append(row)
    return parted


def _is_loosely_set(row: Line) -> bool:
    """A line of prose with a wide space in it, after a run-in heading or from justifying."""
    gaps = [b.left - a.right for a, b in pairwise(row.cells)]
    if max(gaps) < 2.5 * row.size:
        return not (row.cells[-1].text.isdecimal() or is_formula(row.text))
    word_by_word = len(gaps) == row.text.count(" ") and row.cells[-1].text.islower()
    return word_by_word and max(gaps) < min(1.1 * min(gaps), 8 * row.size)


def _is_stretched(row: Line, above: Line) -> bool:
    """Two or three long words, justified to the width of the unfinished line above them."""
    flush = abs(row.left - above.left) < 1 and abs(row.right - above.right) < 1.5
    runs_on = not above.cells and not ends_sentence(above.text) and row.y - above.y < 2.6 * row.size
    return flush and runs_on and len(row.cells) == word_count(row.text) and not is_formula(row.text)


def _lines_up(row: Line, neighbours: list[Line]) -> bool:
    """Whether a gap in it starts or ends where one does in the row above or below."""
    return any(
        abs(a.right - c.right) < 1
        or abs(b.left - d.left) < 1
        or len(other.cells) == len(row.cells) > 4
        for other in neighbours
        if other is not row
        for a, b in pairwise(row.cells[:8])
        for c, d in pairwise(other.cells[:8])
    )


def _gutters(rows: list[Line]) -> set[int]:
    """Where cells start that carry on the prose of the cell above, with more prose beside them."""
    starts: dict[int, list[tuple[Line, Line]]] = {}
    for row in rows:
        for before, cell in pairwise(row.cells if len(row.cells) < 5 else ()):
            starts.setdefault(round(cell.left / 4), []).append((before, cell))
    gutters: set[int] = set()
    for start, pairs in starts.items():
        prose = sum(word_count(a.text) >= 4 and word_count(b.text) >= 4 for a, b in pairs)
        running = sum(not (b.text[0].isupper() or b.text[0].isdigit()) for _, b in pairs)
        if prose >= max(2, 0.6 * len(pairs)) and (running or len(pairs) > 8):
            # A paragraph's first line starts a little further in.
            gutters.update(range(start - 1, start + 7))
    return gutters


def _line_spacing(lines: list[Line]) -> float:
    """The page's commonest step from line to line, in units of the type's size."""
    steps = Counter(
        [round((b.y - a.y) / b.size, 1) for a, b in pairwise(lines[:60]) if b.y > a.y + 3]
    )
    return min(max(steps, key=steps.__getitem__, default=1.2), 2.6)


def _boxes(lines: list[Line]) -> list[Box]:
    reach = max(1.2 * _line_spacing(lines), 1.55)
    boxes: list[Box] = []
    recent: list[Box] = []
    for line in lines:
        size, left, right = line.size, line.left, line.right
        for box in recent:
            last = box.lines[-1]
            if (
                0.3 * size < line.y - last.y < reach * size
                and left < last.right + size
                and right > last.left - size
                and (size == last.size or _may_vary(last, size))
            ):
                box.lines.append(line)
                box.bottom = line.y
                if left < box.left:
                    box.left = left
                if right > box.right:
                    box.right = right
                break
        else:
            boxes.append(Box([line], left, right, line.y - 0.7 * size, line.y, len(boxes)))
            recent = boxes[: -_OPEN_BOXES - 1 : -1]
    return boxes


def _may_vary(last: Line, size: float) -> bool:
    """Sizes wobble in the text layer of a scan, but after a sentence a change means something."""
    return abs(size / last.size - 1) < (0.05 if ends_sentence(last.text) else 0.12)


def _ordered(boxes: list[Box], backwards: bool, depth: int) -> Iterator[Box]:
    """Cut along the white space, columns first. Where nothing parts, trust the file's order."""
    if len(boxes) > 1 and depth < _DEEPEST:
        parts = _sections(boxes)
        if len(parts) == 1:
            parts = _columns(boxes)[:: -1 if backwards else 1]
            if len(parts) == 1:
                parts = _bands(boxes)
        if len(parts) > 1:
            for part in parts:
                yield from _ordered(part, backwards, depth + 1) if len(part) > 1 else part
            return
    yield from sorted(boxes, key=attrgetter("drawn"))


def _bands(boxes: list[Box]) -> list[list[Box]]:
    bands: list[list[Box]] = []
    bottom = -1e9
    for box in sorted(boxes, key=attrgetter("top")):
        if box.top > bottom:
            bands.append([])
        bands[-1].append(box)
        if box.bottom > bottom:
            bottom = box.bottom
    return bands


def _columns(boxes: list[Box]) -> list[list[Box]]:
    """A strip too narrow for prose, such as the numbers of formulas, stays with its neighbour."""
    columns: list[list[Box]] = []
    right, wide = -1e9, True
    for box in sorted(boxes, key=attrgetter("left")):
        if box.left > right and wide:
            columns.append([])
            wide = False
        columns[-1].append(box)
        if box.right > right:
            right = box.right
        wide = wide or box.right - box.left > 8 * box.lines[0].size
    if not wide and len(columns) > 1:
        columns[-2:] = [columns[-2] + columns[-1]]
    return columns


def _sections(boxes: list[Box]) -> list[list[Box]]:
    """Bands, but those that share a gutter stay together: their columns run on."""
    sections: list[list[Box]] = []
    in_columns = False
    for band in _bands(boxes):
        runs_on = in_columns and not _starts_afresh(sections[-1], band)
        if runs_on and len(_columns(sections[-1] + band)) > 1:
            sections[-1] += band
            continue
        sections.append(band)
        in_columns = len(band) > 1 and len(_columns(band)) > 1
        # One column may start higher than the other, with a heading or for want of a figure.
        while in_columns and len(sections) > 1 and not _starts_afresh(sections[-2], sections[-1]):
            if len(_columns(sections[-2] + sections[-1])) == 1:
                break
            sections[-2:] = [sections[-2] + sections[-1]]
    return sections


def _starts_afresh(above: list[Box], below: list[Box]) -> bool:
    """The file finishes all of one before it starts the other, and leaves space between."""
    if max([box.drawn for box in above]) > min([box.drawn for box in below]):
        return False
    gap = min([box.top for box in below]) - max([box.bottom for box in above])
    size = above[-1].lines[0].size
    # A headline over the next story's columns needs less.
    return gap > (0.5 if below[0].lines[0].size > 1.14 * size else 2.2) * size
