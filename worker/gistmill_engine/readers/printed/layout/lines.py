"""Lines of text on a page: what PDFium, pdfplumber and Tesseract each hand to the layout code."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.raised import shifted, without_note_marks

Style = Literal["plain", "bold", "code", "symbols"]

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"
# Follows a large initial until the whole document can say whether it is a word by itself.
AFTER_INITIAL = "\ufdd0"
# Holds the place of a character that is left out, for as long as others are found by their index.
GONE = "\u200b"
_MOST_INITIALS, _MOST_PIECES = 30, 12
UNSPACED_LETTER = lazy(f"[{UNSPACED}]")
_BOLD = lazy(r"bold|black|heavy|demi|medi(?!um)|[-.]bd?$|cmb|sfbx|sfsx|ssbx|lin\w+tb", re.I)
_CODE = lazy(r"courier|mono(?!type)|consol|menlo|cmtt|sftt|txtt|nimbusmon|typewriter", re.I)


@dataclass(slots=True)
class Line:
    """A line, or a word or glyph of one. Positions are in points, with `y` growing downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    style: Style = "plain"
    # The parts of a line that has wide gaps in it: table cells, or columns drawn row by row.
    cells: Sequence["Line"] = ()


@dataclass(slots=True)
class Page:
    number: int
    height: float
    lines: list[Line]
    scanned: bool = False
    # For a scan that had to be read as a related language: what has the data of its own.
    missing_package: str | None = None
    # Some of its lines were not readable, and are left out.
    is_partial: bool = False


@lru_cache(maxsize=256)
def style_of(font: str | bytes) -> Style:
    """By name, since the weights that fonts declare are often wrong."""
    name = font.decode("latin-1") if isinstance(font, bytes) else font
    if "dings" in name.lower() or "dingbats" in name.lower():
        return "symbols"
    return "code" if _CODE.search(name) else "bold" if _BOLD.search(name) else "plain"


def is_unspaced(character: str) -> bool:
    """Whether its script is written with no spaces between words."""
    return character >= "\u0e00" and bool(UNSPACED_LETTER.match(character))


def wide_gaps(gaps: Sequence[float], size: float) -> list[int]:
    """Which of the gaps between a line's words are too wide to be spaces, even justified ones."""
    if not gaps or max(gaps) < 0.9 * size:
        return []
    usual = sorted(gaps)[len(gaps) // 3]
    limit = min(max(0.9 * size, 2.3 * usual), 2.2 * size)
    return [index for index, gap in enumerate(gaps) if gap >= limit]


def joined(parts: Sequence[Line]) -> Line:
    """Words or cells, in reading order, as one line in the type of most of them."""
    typical = sorted(parts, key=lambda part: part.size)[len(parts) // 2]
    same_style = all(part.style == typical.style for part in parts)
    return Line(
        " ".join([part.text for part in parts]),
        min(part.left for part in parts),
        max(part.right for part in parts),
        typical.y,
        typical.size,
        typical.style if same_style else "plain",
    )


def line_of(words: Sequence[Line]) -> Line:
    line = joined(words)
    gaps = [max(b.left - a.right, a.left - b.right) for a, b in pairwise(words)]
    if cuts := [index + 1 for index in wide_gaps(gaps, line.size)]:
        line.cells = [joined(words[a:b]) for a, b in pairwise([0, *cuts, len(words)])]
    return line


def rejoined(lines: list[Line]) -> list[Line]:
    """Tesseract may take a river of spaces for a gutter. No gutter lies just under a line."""
    by_height = sorted(lines, key=lambda line: line.y)
    taken: set[int] = set()
    for index, above in enumerate(by_height):
        size = above.size
        under = [
            line
            for line in by_height[index + 1 : index + _MOST_PIECES]
            if 0.8 * size < line.y - above.y < 1.6 * size
            and above.left - 2 * size < line.left < line.right < above.right + size
            and id(line) not in taken
        ]
        under.sort(key=lambda line: line.left)
        gaps = [b.left - a.right for a, b in pairwise(under)]
        if gaps and id(above) not in taken and 0 < min(gaps) <= max(gaps) < 2 * size:
            longest = max(under, key=lambda line: len(line.text))
            whole = joined(under)
            longest.text, longest.left, longest.right = whole.text, whole.left, whole.right
            longest.cells = ()
            taken.update(id(line) for line in under if line is not longest)
    return [line for line in lines if id(line) not in taken]


def _with_initials_joined(pieces: list[Line]) -> list[Line]:
    """A large initial belongs to the highest line beside it, whenever the file draws it."""
    letters = [piece for piece in pieces if len(piece.text) < 3 and piece.text[-1].isupper()]
    taken = set()
    for initial in sorted(letters, key=lambda letter: -letter.size)[:_MOST_INITIALS]:
        beside = [
            line
            for line in pieces
            if initial.size > 1.9 * line.size > abs(line.left - initial.right)
            and -initial.size < line.y - initial.y < 0.5 * line.size
        ]
        first = min(beside, key=lambda line: line.y, default=None)
        # A chapter's or an index's letter stands beside a word that has its own capital.
        if first and first.text[0].isalpha() and not first.text.partition(" ")[0].istitle():
            for whole in (first, *first.cells[:1]):
                whole.text = initial.text + AFTER_INITIAL + whole.text
            taken.add(id(initial))
    return [piece for piece in pieces if id(piece) not in taken] if taken else pieces


def mend_lines(pieces: Iterable[Line]) -> list[Line]:
    """Put together the lines that a superscript or a large initial broke. Drop overprinting."""
    lines: list[Line] = []
    last = Line("", 0, 0, -1e9, 0)
    printed: dict[str, Line] = {}
    for piece in _with_initials_joined([piece for piece in pieces if _has_text(piece)]):
        twin = printed.setdefault(piece.text, piece)
        if twin is not piece:
            if abs(piece.left - twin.left) + abs(piece.y - twin.y) < 2:
                continue
            printed[piece.text] = piece
        size = piece.size if piece.size > last.size else last.size
        if not -size < piece.y - last.y < size:
            lines.append(last := piece)
            continue
        gap = piece.left - last.right
        if abs(piece.y - last.y) > 0.6 * size or gap < -size or size > 2.2 * piece.size:
            lines.append(last := piece)
        elif gap > 1.2 * size:
            cells = [*(last.cells or [last]), *(piece.cells or [piece])]
            lines[-1] = last = joined(cells)
            last.cells = cells
        else:
            if len(piece.text) < 12 and piece.size < last.size:
                piece.text = shifted(piece.text, piece.size, piece.y, last.size, last.y)
            elif len(piece.text) > len(last.text):
                last.y, last.size, last.style = piece.y, piece.size, piece.style
            added = " " + piece.text if gap > 0.15 * size else piece.text
            for whole in (last, *last.cells[-1:]):
                whole.text += added
                whole.right = max(whole.right, piece.right)
    for line in lines:
        for part in (line, *line.cells):
            part.text = without_note_marks(part.text) or part.text
    return lines


def _has_text(piece: Line) -> bool:
    if GONE in piece.text:
        piece.text = " ".join(piece.text.replace(GONE, "").split())
        cells = list(filter(_has_text, piece.cells))
        piece.cells = cells if len(cells) > 1 else ()
    return bool(piece.text)
