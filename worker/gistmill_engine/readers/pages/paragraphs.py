"""Cutting boxes into paragraphs, and joining the paragraphs that a column or a page cut in two."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from gistmill_engine.readers.pages.glyphs import RIGHT_TO_LEFT
from gistmill_engine.readers.pages.lines import Line, Page, Style, is_unspaced
from gistmill_engine.readers.pages.order import Box, boxes_in_order
from gistmill_engine.readers.pages.spelling import (
    BULLETS,
    ends_sentence,
    mend_characters,
    run_on,
    word_count,
)
from gistmill_shared.schemas.documents import BlockKind

_BULLET = re.compile(rf"[{BULLETS}\ue000-\uf8ff\x7f-\x9f¢§] ?(?!\d+\.\d)|[-–*o\0-\x1f] (?=\w)")
_ITEM = re.compile(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]|\[\w{1,8}\]) |[（(]?\w{1,2}[、）]")
_CAPTION = re.compile(
    r"(?i:fig(?:ure|ura|\.)?|tab(?:le|leau|elle|la|ela|ella|\.)|abb(?:ildung|\.)|chart|exhibit"
    r"|listing|algorithm|example|photo|graphique|cuadro|рис(?:унок|\.)|таблица|شكل|جدول|चित्र|[图表図])"
    r" ?(?:[A-Z]?\d+(?:[.-]\d+)*[a-z]?|[IVX]+)(?: ?[:：|—–-]|\.(?!\d)| [A-Z\u3400-\u9fff]|$)"
    r"|(?:Sources?|Quelle|Fuente) ?:"
)
_LEADER = re.compile(r"(?:[.·…_] ?){4}\s*(?:\d+|[ivxl]+)$")
_NOTE = re.compile(r"\d{1,3} ?\D|[*∗†‡§¶©]")
_DANGLING = re.compile(r"(?:[,，、-]| (?:the|an?|of|and|or|to|in|for|by|with|from|that|is|are))$")
# How many blocks a sentence may be interrupted by: the labels of a figure can be hundreds.
_LONGEST_INTERRUPTION = 400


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
    # Its text on later pages, with their numbers.
    rest: list[tuple[int, str]] = field(default_factory=list)

    @property
    def ending(self) -> str:
        return self.rest[-1][1] if self.rest else self.text

    @property
    def last_page(self) -> int:
        return self.rest[-1][0] if self.rest else self.page


def paragraphs_of(pages: Iterable[Page]) -> list[Paragraph]:
    """What interrupts a paragraph, such as a footnote or a figure, comes after it."""
    paragraphs: list[Paragraph] = []
    sizes: Counter[float] = Counter()
    unfinished: list[Paragraph] = []
    since: list[Paragraph] = []
    for page in pages:
        for paragraph in _on_page(page, sizes):
            earlier = next((p for p in unfinished if _continues(p, since, paragraph)), None)
            if earlier:
                _extend(earlier, paragraph)
            else:
                paragraphs.append(paragraph)
            latest = earlier or paragraph
            if latest.kind != "aside" and (earlier or latest.full or _is_prose(latest)):
                # Prose in another size is a box or a note, so it does not end the wait.
                unfinished = [p for p in unfinished[:1] if not _same_size(p, latest)]
                if not ends_sentence(latest.ending):
                    unfinished.insert(0, latest)
                since = []
            elif len(since) < _LONGEST_INTERRUPTION:
                since.append(paragraph)
            else:
                unfinished = []
    return paragraphs


def _is_prose(paragraph: Paragraph) -> bool:
    text = paragraph.text
    return len(text) > 120 or (
        word_count(text) > 4 and bool(ends_sentence(text) or _DANGLING.search(text))
    )


def _same_size(a: Paragraph, b: Paragraph) -> bool:
    return 0.92 < a.size / b.size < 1.09


def _continues(earlier: Paragraph, since: list[Paragraph], later: Paragraph) -> bool:
    if later.kind != "paragraph" or later.page > earlier.last_page + 2:
        return False
    if not _same_size(earlier, later) or earlier.style != later.style:
        return False
    moved_on = later.page > earlier.last_page or later.top < earlier.bottom
    if since and not moved_on and not any(between.is_caption for between in since):
        return False
    if later.text[0].islower():
        return not since or later.line_count > 1 or ends_sentence(later.text) or later.full
    if not (_is_prose(later) or later.full or ends_sentence(later.text)):
        return False
    if any(p.kind == "paragraph" and p.size > 0.97 * earlier.size for p in since[-1:]):
        return False
    if _DANGLING.search(earlier.ending[-8:]):
        return True
    return (
        moved_on
        and earlier.full
        and earlier.ending[-1] not in ":："
        and not _ITEM.match(later.text)
    )


def _extend(earlier: Paragraph, later: Paragraph) -> None:
    text, rest = run_on(earlier.ending, later.text), later.text
    if later.page == earlier.last_page:
        text, rest = text + rest, ""
    elif not text.endswith(" ") and not is_unspaced(rest[0]):
        # A broken word is kept whole, on the page where it starts.
        word, space, rest = rest.partition(" ")
        text += word + space
    if earlier.rest:
        earlier.rest[-1] = (earlier.last_page, text)
    else:
        earlier.text = text
    if rest:
        earlier.rest.append((later.page, rest))
    earlier.full, earlier.bottom = later.full, later.bottom
    earlier.line_count += later.line_count


def _on_page(page: Page, sizes: Counter[float]) -> Iterator[Paragraph]:
    """`sizes` counts the characters of each size so far, to tell notes from the main text."""
    boxes = boxes_in_order(page.lines)
    for box in boxes:
        middle = box.lines[len(box.lines) // 2]
        sizes[round(middle.size, 1)] += len(middle.text) * len(box.lines)
    body = max(sizes, key=sizes.__getitem__, default=0)
    main = [box for box in boxes if box.lines[0].size > 0.93 * body and len(box.lines[0].text) > 25]
    for box in boxes:
        note = box.lines[0].size < 0.93 * body and _is_footnote(box, main, page)
        for lines, full in _cut(box):
            if paragraph := _paragraph(lines, full, page.number):
                if note:
                    paragraph.kind = "aside"
                yield paragraph


def _is_footnote(box: Box, main: list[Box], page: Page) -> bool:
    """Small print at the foot of a column of the main text."""
    column = [other for other in main if other.left < box.right and other.right > box.left]
    if not column or any(other.bottom > box.bottom for other in column):
        return False
    return box.top > (0.4 if _NOTE.match(box.lines[0].text) else 0.7) * page.height


def _cut(box: Box) -> Iterator[tuple[list[Line], bool]]:
    """Each paragraph's lines, and whether the last of them is full."""
    lines, start = box.lines, 0
    if len(lines) == 1:
        yield lines, word_count(lines[0].text) > 8
        return
    slack = 0.12 * (box.right - box.left)
    backwards = bool(RIGHT_TO_LEFT.search(lines[0].text))
    for index, (above, line) in enumerate(pairwise(lines), 1):
        room = above.left - box.left if backwards else box.right - above.right
        if line.text[0].islower() and room < slack and not (above.cells or line.cells):
            continue
        if _starts_paragraph(above, line, room - slack):
            yield lines[start:index], False
            start = index
    last = lines[-1]
    room = last.left - box.left if backwards else box.right - last.right
    yield lines[start:], room < 1.6 * slack and word_count(last.text) > 3


def _starts_paragraph(above: Line, line: Line, room: float) -> bool:
    """`room` is what `above` leaves free, beyond what a ragged margin does."""
    before, text = above.text, line.text
    if above.cells or line.cells or _BULLET.match(text):
        return True
    if before[-1] in "0123456789ivxl" and _LEADER.search(before[-16:]):
        return True
    ended = ends_sentence(before)
    if _ITEM.match(text) and (ended or room > 0 or before[-1] in ":;：；"):
        return True
    if text[0].islower():
        return room > 0 and (ended or "code" in (above.style, line.style))
    if _DANGLING.search(before[-8:]):
        return False
    if above.style != line.style and (ended or above.style == "bold" or room > 0):
        return True
    if ended and (line.left - above.left > 0.7 * line.size or _CAPTION.match(text)):
        return True
    first_word = 2 if is_unspaced(text[0]) else len(text.partition(" ")[0]) + 1
    return room > first_word * (line.right - line.left) / len(text)


def _paragraph(lines: list[Line], full: bool, page: int) -> Paragraph | None:
    first, last, middle = lines[0], lines[-1], lines[len(lines) // 2]
    text = "".join([run_on(a.text, b.text) for a, b in pairwise(lines)]) + last.text
    kind: BlockKind = "paragraph"
    if bullet := _BULLET.match(text):
        kind, text = "item", text[bullet.end() :]
    if not (text := mend_characters(text).strip()):
        return None
    is_caption = bool(_CAPTION.match(text))
    if is_caption or first.cells or _LEADER.search(text[-16:]):
        kind = "aside"
    style = first.style if first.style == last.style else "plain"
    return Paragraph(
        text, page, middle.size, style, kind, len(lines), full, first.y, last.y, is_caption
    )
