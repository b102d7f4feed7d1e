"""Cutting a page's boxes into paragraphs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.glyphs import RIGHT_TO_LEFT
from gistmill_engine.readers.printed.layout.insets import CAPTION, is_cell, small_print, tables
from gistmill_engine.readers.printed.layout.lines import Line, Page, Style, is_unspaced
from gistmill_engine.readers.printed.layout.order import Box, boxes_in_order
from gistmill_engine.readers.printed.layout.spelling import (
    BULLETS,
    mend_characters,
    run_on,
    word_count,
)
from gistmill_engine.text.blocks import ends_sentence
from gistmill_shared.schemas.documents import BlockKind

# Word's bullets may come out as "§" and "o", which also cite a law and are a word in Portuguese.
_BULLET = lazy(
    rf"[{BULLETS}\ue000-\uf8ff\x7f-\x9f¢] ?(?!\d+\.\d)|§ ?(?![ \d§])"
    r"|[-–*\0-\x1f] (?=\w)|o (?=[A-Z])"
)
_SUBSECTION = lazy(r"\d+(?:\.\d+)+\.? +[^\W\da-z]")
ITEM = lazy(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\[\w{1,8}\]) |[（(]?\w{1,2}[、）]")
_SPEAKER = lazy(r"[A-Z][\w.'’-]{0,20}(?: [A-Z\d][\w.'’-]{0,20}){0,2}: [A-Z]")
_LEADER = lazy(r"(?:[.·…_] ?){4}\s*(?:\d+|[ivxl]+)$")
DANGLING = lazy(r"(?:[,，、-]| (?:the|an?|of|and|or|to|in|for|by|with|from|that|is|are))$")
# The share of a column that a ragged margin may leave free for no reason.
_RAGGED = 0.12


@dataclass(slots=True)
class Paragraph:
    text: str
    page: int
    size: float
    style: Style
    kind: BlockKind
    line_count: int
    # Whether its last line reaches the margin, so that it may go on somewhere else.
    full: bool
    top: float
    bottom: float
    is_caption: bool = False
    is_row: bool = False
    # Its text on later pages, with their numbers.
    rest: list[tuple[int, str]] = field(default_factory=list)

    @property
    def ending(self) -> str:
        return self.rest[-1][1] if self.rest else self.text

    @property
    def last_page(self) -> int:
        return self.rest[-1][0] if self.rest else self.page


def paragraphs_of(pages: Iterable[Page]) -> Iterator[Paragraph]:
    sizes: Counter[float] = Counter()
    for page in pages:
        yield from _on_page(page, sizes)


def _on_page(page: Page, sizes: Counter[float]) -> Iterator[Paragraph]:
    """`sizes` counts the characters of each size so far, to tell notes from the main text."""
    boxes = boxes_in_order(page.lines)
    for box in boxes:
        middle = box.lines[len(box.lines) // 2]
        sizes[round(middle.size, 1)] += len(middle.text) * len(box.lines)
    body = max(sizes, key=sizes.__getitem__, default=0)
    apart, grids = small_print(boxes, body, page.height), list(tables(boxes))
    # A line that stands alone is full if it is as long as those of the paragraphs around it.
    widths = sorted(box.right - box.left for box in boxes if len(box.lines) > 2)
    measure = widths[len(widths) // 2] if widths else 25 * body
    for box in boxes:
        for lines, full in _cut(box, measure):
            prominent = len(lines) < 4 and (lines[0].size > 1.14 * body or lines[0].style == "bold")
            if paragraph := _paragraph(lines, full and not prominent, page.number):
                if box.drawn in apart or (grids and any(is_cell(lines, grid) for grid in grids)):
                    paragraph.kind = "aside"
                yield paragraph


def _cut(box: Box, measure: float) -> Iterator[tuple[list[Line], bool]]:
    """Each paragraph's lines, and whether the last of them is full."""
    lines, start = box.lines, 0
    if len(lines) == 1:
        yield lines, _is_full(lines, measure - (box.right - box.left), measure)
        return
    if _is_list(box):
        yield from (([line], False) for line in lines)
        return
    slack = _RAGGED * (box.right - box.left)
    backwards = bool(RIGHT_TO_LEFT.search(lines[0].text))
    for index, (above, line) in enumerate(pairwise(lines), 1):
        room = above.left - box.left if backwards else box.right - above.right
        runs_on = line.text[0].islower() or _is_wrapped_dash(lines[start], above, line)
        if runs_on and room < slack and not (above.cells or line.cells):
            continue
        if _starts_paragraph(above, line, room - slack):
            yield lines[start:index], False
            start = index
    last = lines[-1]
    room = last.left - box.left if backwards else box.right - last.right
    yield lines[start:], _is_full(lines[start:], room, box.right - box.left)


def _is_wrapped_dash(first: Line, above: Line, line: Line) -> bool:
    """A dash in mid-sentence may open a line, and is then no bullet."""
    is_dash = line.text.startswith(("- ", "– ")) and above.text[-1].isalnum()
    return is_dash and line.left < above.left + 1 and not _BULLET.match(first.text)


def _is_full(lines: list[Line], room: float, measure: float) -> bool:
    """A long word would not have fitted after the last of them."""
    last = lines[-1]
    # A narrow column has only two or three words to a line.
    is_narrow = len(lines) > 2 and " " in last.text and last.style != "code"
    return (is_narrow or word_count(last.text) > 3) and room < _RAGGED * measure + 4 * last.size


def _is_list(box: Box) -> bool:
    """Short lines that each start afresh. One of them is always the longest, and so looks full."""
    lines = box.lines
    if len(lines) < 3 or lines[0].size > 13 or box.right - box.left > 22 * lines[0].size:
        return False
    return all(line.text[0].isupper() and not DANGLING.search(line.text[-8:]) for line in lines)


def _starts_paragraph(above: Line, line: Line, room: float) -> bool:
    """`room` is what `above` leaves free, beyond what a ragged margin does."""
    before, text = above.text, line.text
    if above.cells or line.cells or (_BULLET.match(text) and f" {text[0]} " not in before):
        return True
    if before[-1] in "0123456789ivxl" and _LEADER.search(before[-16:]):
        return True
    ended = ends_sentence(before)
    if ITEM.match(text) and (ended or room > 0 or before[-1] in ":;：；" or ITEM.match(before)):
        return True
    if text[0].islower():
        return room > 0 and (ended or "code" in (above.style, line.style))
    if DANGLING.search(before[-8:]):
        return False
    if above.style == "bold" and _SUBSECTION.match(text):
        return True
    if above.style != line.style and (ended or above.style == "bold" or room > 0):
        return True
    if ended and (line.left - above.left > 0.7 * line.size or _SPEAKER.match(text)):
        return True
    if (caption := CAPTION.match(text)) and (ended or caption[0].endswith(":")):
        return True
    first_word = 2 if is_unspaced(text[0]) else len(text.partition(" ")[0]) + 1
    return room > first_word * (line.right - line.left) / len(text)


def _paragraph(lines: list[Line], full: bool, page: int) -> Paragraph | None:
    first, last = lines[0], lines[-1]
    size = sorted([line.size for line in lines])[len(lines) // 2]
    text = "".join([run_on(a.text, b.text) for a, b in pairwise(lines)]) + last.text
    kind: BlockKind = "paragraph"
    if bullet := _BULLET.match(text):
        kind, text = "item", text[bullet.end() :]
    if not (text := mend_characters(text).strip()):
        return None
    is_caption = bool(CAPTION.match(text))
    if is_caption or first.cells or _LEADER.search(text[-16:]):
        kind = "aside"
    style = first.style if first.style == last.style else "plain"
    return Paragraph(
        text,
        page,
        size,
        style,
        kind,
        len(lines),
        full,
        first.y,
        last.y,
        is_caption,
        len(first.cells) > 2,
    )
