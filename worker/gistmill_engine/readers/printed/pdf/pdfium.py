"""A page's lines from PDFium. For speed, only a few characters of most lines are measured."""

from itertools import islice, pairwise
from operator import attrgetter, sub
from statistics import median

import pypdfium2.raw as api

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.glyphs import RIGHT_TO_LEFT, bidirectional_line
from gistmill_engine.readers.printed.layout.lines import UNSPACED, Line, mend_lines, wide_gaps
from gistmill_engine.readers.printed.pdf import calls
from gistmill_engine.readers.printed.pdf.characters import HYPHEN
from gistmill_engine.readers.printed.pdf.corrections import Corrections, with_spaces
from gistmill_engine.readers.printed.pdf.drawing import Drawing

_SPACES = lazy("  *")
_WORD_STARTS = lazy(f" +|[{UNSPACED}](?=[^ ])")
_TALL = lazy("[bdhklA-Z0-9]")
_PROBE_EVERY = 9
# A low guess, for a bitmap font that has not been measured yet.
_BITMAP_SIZE = 8


class TextLayer(Corrections):
    """The text that a page carries."""

    _bitmap_size = 0.0
    # Whether the line last measured ends somewhere that no single line would.
    _strays = False

    def lines(self, drawing: Drawing) -> list[Line]:
        """Text at an angle to the rest, such as a stamp or a watermark, is left out."""
        text, lost_spaces = self._corrected(drawing), self._lost_spaces()
        bidirectional = not text.isascii() and RIGHT_TO_LEFT.search(text)
        lines: list[Line] = []
        unprobed: list[tuple[Line, int]] = []
        spaced: list[tuple[Line, int]] = []
        size = 0.0
        pieces = self._pieces(text)[::-1]
        while pieces:
            words, start = pieces.pop()
            line = self._line(words, start, size)
            if not line:
                continue
            size = line.size
            backwards = bidirectional and RIGHT_TO_LEFT.search(words)
            if self._strays and not backwards and (cut := self._missed_break(line, start)):
                pieces += [(words[cut:], start + cut), (words[:cut].rstrip(" "), start)]
                continue
            line.text = words = self._without_struck(line, start, drawing)
            if backwards:
                line = bidirectional_line(self._shaped_glyphs(line, start))
            elif size < 2:
                self._size_bitmap_line(line, start)
                self._respace(line, start, 0.22 * line.size, 0.13 * line.size)
            elif line.right - line.left > 0.54 * size * len(words):
                if self._find_cells(line, start) and any(map(_hides_a_gap, line.cells)):
                    self._respace(line, start, 0.9 * size, 0)
            elif len(words) > 40 and not self._restore_spaces(line, start):
                unprobed.append((line, start))
            if lost_spaces and line.text == words:
                spaced.append((line, start))
            if 0 <= line.y <= self.height + size:
                lines.append(line)
        # Columns drawn row by row look like full lines, so a sample of those is measured too.
        if any(self._find_cells(*each) for each in unprobed[1::_PROBE_EVERY]) or any(
            _may_span_columns(line) for line in lines if line.cells
        ):
            for each in unprobed:
                self._find_cells(*each)
        for line, start in spaced:
            line.text = with_spaces(line.text, start, lost_spaces)
        # PDFium puts columns that start level with each other in order from the left.
        return mend_lines(sorted(lines, key=attrgetter("y", "left")) if self._in_columns else lines)

    def _pieces(self, text: str) -> list[tuple[str, int]]:
        """What PDFium takes for lines, and where each starts."""
        pieces, position = [], 0
        for row in text.split("\r\n"):
            parts = row.replace(HYPHEN, "-" + HYPHEN).split(HYPHEN) if HYPHEN in row else (row,)
            for part in parts:
                if words := part.strip(" \t\n\xa0"):
                    pieces.append((words, position + part.index(words[0])))
                position += len(part)
            position += 2
        return pieces

    def _line(self, words: str, start: int, usual_size: float) -> Line | None:
        last = len(words) - 1
        middle = last // 2
        while words[middle] == " ":
            middle += 1
        size, y = self._type_at(start + middle)
        if size != usual_size:
            # The character in the middle may be a subscript or a symbol.
            ends = self._type_at(start), self._type_at(start + last)
            size, y = sorted([(size, y), *ends])[1]
        if not size:
            return None
        style = self._style_at(start + middle)
        if style != "plain" and not style == self._style_at(start) == self._style_at(start + last):
            style = "plain"
        if words[1:2] in ("", " ") and self._style_at(start) == "symbols":
            words, style = "•" + words[1:], "plain"
        box, level = self._box, self._level
        left = self._edge(start, self._start)
        first_level = box[level]
        right = self._edge(start + last, self._end)
        self._strays = right < left or abs(box[level] - first_level) > 1.3 * (
            size if size > 2 else _BITMAP_SIZE
        )
        return Line(words, left, right if right > left else left, y, size, style)

    def _missed_break(self, line: Line, start: int) -> int | None:
        """PDFium sometimes runs two lines together."""
        _, y = self._type_at(start)
        size = line.size if line.size > 2 else _BITMAP_SIZE
        for gap in _WORD_STARTS.finditer(line.text):
            _, below = self._type_at(start + gap.end())
            back = self._edge(start + gap.end(), self._start) < line.left - size
            if back or abs(below - y) > 1.1 * size:
                return gap.end()
        return None

    def _find_cells(self, line: Line, start: int) -> bool:
        if " " not in line.text:
            return False
        edge, begins, ends = self._edge, self._start, self._end
        spaces = [space.span() for space in _SPACES.finditer(line.text)]
        lefts, rights = self._edges([start + index for a, b in spaces for index in (a - 1, b)])
        gaps = list(map(sub, lefts[1::2], rights[::2]))
        if cuts := [spaces[index] for index in wide_gaps(gaps, line.size)]:
            line.cells = [
                Line(
                    line.text[a:b],
                    edge(start + a, begins),
                    edge(start + b - 1, ends),
                    line.y,
                    line.size,
                    line.style,
                )
                for (_, a), (b, _) in pairwise([(0, 0), *cuts, (len(line.text), 0)])
            ]
        return bool(cuts)

    def _glyphs(self, line: Line, start: int) -> list[Line]:
        edges = self._edges(range(start, start + len(line.text)))
        glyphs = zip(line.text, *edges, strict=True)
        return [Line(*glyph, line.y, line.size, line.style) for glyph in glyphs]

    def _shaped_glyphs(self, line: Line, start: int) -> list[Line]:
        """PDFium reverses right-to-left text letter by letter, even inside one ligature."""
        shaped: list[Line] = []
        for glyph in self._glyphs(line, start):
            if glyph.text == " " and glyph.right - glyph.left < 0.01:
                continue
            if shaped and (glyph.left, glyph.right) == (shaped[-1].left, shaped[-1].right):
                shaped[-1].text = (glyph.text + shaped[-1].text).strip() or " "
            else:
                shaped.append(glyph)
        return shaped

    def _restore_spaces(self, line: Line, start: int) -> bool:
        """In a tightly set line, PDFium misses some of the spaces. Says whether this is one."""
        index = start + line.text.find(" ", 20)
        if index < start or api.FPDFText_IsGenerated(self._handle, index) != 1:
            return False
        space = self._edge(index + 1, self._start) - self._edge(index - 1, self._end)
        if tight := 0.1 * line.size < space < 0.22 * line.size:
            self._respace(line, start, 0.75 * space, 0)
        return tight

    def _respace(self, line: Line, start: int, narrowest_space: float, widest_kern: float) -> None:
        """Put spaces in by the gaps between the glyphs, and take them out."""
        self._find_cells(line, start)
        parts, right, spaced = [], 1e9, False
        edges = self._edges(range(start, start + len(line.text)))
        for character, begins, ends in zip(line.text, *edges, strict=True):
            if character == " ":
                spaced = True
                continue
            gap = begins - right
            is_space = abs(gap) >= widest_kern if spaced else gap > narrowest_space
            parts.append(" " + character if is_space else character)
            right, spaced = ends, False
        line.text = "".join(parts)

    def _size_bitmap_line(self, line: Line, start: int) -> None:
        """Bitmap fonts state no size, so it is judged by the height of the tall letters."""
        tops = []
        for letter in islice(_TALL.finditer(line.text), 7):
            calls.character_box(self._address, start + letter.start(), self._box_out)
            top = self._box[1] if self._upright else 2 * self._top - self._box[0]
            tops.append((self._top - top) * self._sign)
        if len(tops) > 1 or (tops and not self._bitmap_size):
            self._bitmap_size = (line.y - median(tops)) / 0.7
        line.size = max(self._bitmap_size or 2 * (line.right - line.left) / len(line.text), 2)


def _may_span_columns(row: Line) -> bool:
    return len(row.cells) < 5 and len(row.text) > 40 and max(len(c.text) for c in row.cells) > 20


def _hides_a_gap(cell: Line) -> bool:
    """PDFium puts no space between figures that only the spacing of letters sets in two cells."""
    return cell.right - cell.left > (0.7 * len(cell.text) + 1) * cell.size and cell.text.isdecimal()
