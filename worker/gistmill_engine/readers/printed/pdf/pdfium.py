"""A page's lines from PDFium. For speed, only a few characters of most lines are measured."""

import ctypes
import re
from collections import Counter
from itertools import islice, pairwise, repeat
from math import hypot
from operator import attrgetter
from statistics import median

import pypdfium2
import pypdfium2.raw as api

from gistmill_engine.readers.printed.layout.glyphs import RIGHT_TO_LEFT, bidirectional_line
from gistmill_engine.readers.printed.layout.lines import (
    UNSPACED,
    Line,
    Style,
    is_unspaced,
    mend_lines,
    style_of,
    wide_gaps,
)

# PDFium puts this in place of a hyphen and the line break after it.
_HYPHEN = "\ufffe"
_HYPHEN_OR_UNKNOWN = re.compile("[\x02\ufffe]")
_SPACES = re.compile("  *")
_WORD_STARTS = re.compile(f" +|[{UNSPACED}](?=[^ ])")
_NOTE_MARK = re.compile(r"\.(?<=[^\W\d]{2}\.)[”’)]?(\d{1,3})(?=\s)")
_SPACE_AFTER_LIGATURE = re.compile("f[il] (?=[a-z])")
_POWER = re.compile(r"10(?<![\d.,]10)([−-]?[0-9]{1,2})\b")
_SUPERSCRIPTS = str.maketrans("0123456789−-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
_TALL = re.compile("[bdhklA-Z0-9]")
_PROBE_EVERY = 9
# A low guess, for a bitmap font that has not been measured yet.
_BITMAP_SIZE = 8
# By the way the text runs on the sheet: which sides of a character's box (left, top, right,
# bottom) it starts and ends at, and the sign that makes positions grow along the line.
_DIRECTIONS = {"east": (0, 2, 1), "north": (3, 1, 1), "west": (2, 0, -1), "south": (1, 3, -1)}


class TextLayer:
    """The text that a page carries. An index into `text` is PDFium's index of that character."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._box, self._matrix = (ctypes.c_float * 4)(), (ctypes.c_float * 6)()
        self._box_out = ctypes.pointer(api.FS_RECTF.from_buffer(self._box))
        self._matrix_out = ctypes.pointer(api.FS_MATRIX.from_buffer(self._matrix))
        self._font = ctypes.create_string_buffer(128)
        self.text = self._characters()
        self._in_columns = self._is_written_in_columns()
        self._direction = "south" if self._in_columns else self._main_direction()
        self._start, self._end, self._sign = _DIRECTIONS[self._direction]
        self._upright = self._direction in ("east", "west")
        self._level = 3 if self._upright else 2
        self._bitmap_size = 0.0
        # Whether the line last measured ends somewhere that no single line would.
        self._strays = False
        left, bottom, right, top = page.get_bbox()
        self.height: float = top - bottom if self._upright else right - left
        self._top = {"east": top, "north": left, "west": bottom, "south": right}[self._direction]

    def lines(self) -> list[Line]:
        """Text at an angle to the rest, such as a stamp or a watermark, is left out."""
        text = _NOTE_MARK.sub(self._without_note_mark, self.text)
        text = _SPACE_AFTER_LIGATURE.sub(self._without_false_space, text)
        text = _POWER.sub(self._raised, text)
        bidirectional = not text.isascii() and RIGHT_TO_LEFT.search(text)
        lines: list[Line] = []
        unprobed: list[tuple[Line, int]] = []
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
            if backwards:
                line = bidirectional_line(self._shaped_glyphs(line, start))
            elif size < 2:
                self._size_bitmap_line(line, start)
                self._respace(line, start, 0.22 * line.size, 0.13 * line.size)
            elif line.right - line.left > 0.54 * size * len(words):
                self._find_cells(line, start)
            elif len(words) > 40 and not self._restore_spaces(line, start):
                unprobed.append((line, start))
            if 0 <= line.y <= self.height + size:
                lines.append(line)
        # Columns drawn row by row look like full lines, so a sample of those is measured too.
        if any(self._find_cells(*each) for each in unprobed[1::_PROBE_EVERY]) or any(
            _may_span_columns(line) for line in lines if line.cells
        ):
            for each in unprobed:
                self._find_cells(*each)
        # PDFium puts columns that start level with each other in order from the left.
        return mend_lines(sorted(lines, key=attrgetter("y", "left")) if self._in_columns else lines)

    def _pieces(self, text: str) -> list[tuple[str, int]]:
        """What PDFium takes for lines, and where each starts."""
        pieces, position = [], 0
        for row in text.split("\r\n"):
            parts = row.replace(_HYPHEN, "-" + _HYPHEN).split(_HYPHEN) if _HYPHEN in row else (row,)
            for part in parts:
                if words := part.strip(" \t\n\xa0"):
                    pieces.append((words, position + part.index(words[0])))
                position += len(part)
            position += 2
        return pieces

    def _characters(self) -> str:
        count = self._text_page.count_chars()
        text: str = self._text_page.get_text_range()
        if len(text) != count:
            # PDFium's text leaves out some control characters, which shifts each index after them.
            codes = map(api.FPDFText_GetUnicode, repeat(self._handle, count), range(count))
            text = "".join([chr(code) if code < 0x110000 else "\0" for code in codes])
        return _HYPHEN_OR_UNKNOWN.sub(self._hyphen_or_unknown, text)

    def _hyphen_or_unknown(self, found: re.Match[str]) -> str:
        return _HYPHEN if api.FPDFText_IsHyphen(self._handle, found.start()) == 1 else "\ufffd"

    def _is_written_in_columns(self) -> bool:
        """Chinese and Japanese may run down the page, with each character upright."""
        downward = pairs = 0
        for index in range(0, len(self.text) - 1, len(self.text) // 12 + 1):
            if is_unspaced(self.text[index]) and is_unspaced(self.text[index + 1]):
                first, second = (self._text_page.get_charbox(index + i, loose=True) for i in (0, 1))
                api.FPDFText_GetMatrix(self._handle, index, self._matrix_out)
                pairs += 1
                downward += self._matrix[0] > 0 and first[1] - second[1] > abs(first[0] - second[0])
        return 2 * downward > pairs

    def _main_direction(self) -> str:
        votes: Counter[str] = Counter()
        for index in range(0, len(self.text), len(self.text) // 12 + 1):
            if not self.text[index].isspace():
                api.FPDFText_GetMatrix(self._handle, index, self._matrix_out)
                sign = -1 if api.FPDFText_GetFontSize(self._handle, index) < 0 else 1
                x, y = sign * self._matrix[0], sign * self._matrix[1]
                level, upward = ("east" if x > 0 else "west"), ("north" if y > 0 else "south")
                votes[level if abs(x) >= abs(y) else upward] += 1
        return max(votes, key=votes.__getitem__, default="east")

    def _type_at(self, index: int) -> tuple[float, float]:
        """A character's size and baseline. The size is 0 if it runs another way than the page."""
        api.FPDFText_GetMatrix(self._handle, index, self._matrix_out)
        a, b, c, d, x, y = self._matrix[:]
        size = api.FPDFText_GetFontSize(self._handle, index)
        if not self._upright:
            y = 2 * self._top - x
            a, b = (-a, b) if self._in_columns else (b, a)
        if a * size * self._sign <= 0 or abs(b) > 0.2 * abs(a):
            return 0, 0
        return abs(size) * hypot(c, d), (self._top - y) * self._sign

    def _style_at(self, index: int) -> Style:
        api.FPDFText_GetFontInfo(self._handle, index, self._font, 128, None)
        return style_of(self._font.value)

    def _edge(self, index: int, side: int) -> float:
        api.FPDFText_GetLooseCharBox(self._handle, index, self._box_out)
        edge: float = self._box[side] * self._sign
        return edge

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
        gaps = [edge(start + b, begins) - edge(start + a - 1, ends) for a, b in spaces]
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
        glyphs = []
        for index, character in enumerate(line.text, start):
            left = self._edge(index, self._start)
            right = self._box[self._end] * self._sign
            glyphs.append(Line(character, left, right, line.y, line.size, line.style))
        return glyphs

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
        for index, character in enumerate(line.text, start):
            if character == " ":
                spaced = True
                continue
            gap = self._edge(index, self._start) - right
            is_space = abs(gap) >= widest_kern if spaced else gap > narrowest_space
            parts.append(" " + character if is_space else character)
            right, spaced = self._box[self._end] * self._sign, False
        line.text = "".join(parts)

    def _size_bitmap_line(self, line: Line, start: int) -> None:
        """Bitmap fonts state no size, so it is judged by the height of the tall letters."""
        tops = []
        for letter in islice(_TALL.finditer(line.text), 7):
            api.FPDFText_GetLooseCharBox(self._handle, start + letter.start(), self._box_out)
            top = self._box[1] if self._upright else 2 * self._top - self._box[0]
            tops.append((self._top - top) * self._sign)
        if len(tops) > 1 or (tops and not self._bitmap_size):
            self._bitmap_size = (line.y - median(tops)) / 0.7
        line.size = max(self._bitmap_size or 2 * (line.right - line.left) / len(line.text), 2)

    def _raised(self, found: re.Match[str]) -> str:
        """Ten to the sixth is not 106."""
        if self._is_smaller(found):
            return found[0].removesuffix(found[1]) + found[1].translate(_SUPERSCRIPTS)
        return found[0]

    def _is_smaller(self, found: re.Match[str]) -> bool:
        return self._type_at(found.start(1))[0] < 0.85 * self._type_at(found.start())[0]

    def _without_false_space(self, found: re.Match[str]) -> str:
        """Some files pad a ligature with a space that takes no room."""
        gap = self._edge(found.end(), self._start) - self._edge(found.end() - 2, self._end)
        return found[0][:2] + "\u200b" if abs(gap) < 0.7 else found[0]

    def _without_note_mark(self, found: re.Match[str]) -> str:
        """A footnote's number after a full stop would hide the end of the sentence."""
        if self._is_smaller(found):
            return found[0].removesuffix(found[1]).ljust(len(found[0]))
        return found[0]


def _may_span_columns(row: Line) -> bool:
    return len(row.cells) < 5 and len(row.text) > 40 and max(len(c.text) for c in row.cells) > 20
