"""A page's characters from PDFium, and the measuring of one of them."""

import ctypes
import re
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from math import hypot

import pypdfium2
import pypdfium2.raw as api

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.lines import Style, is_unspaced, style_of
from gistmill_engine.readers.printed.pdf import calls

# PDFium puts this in place of a hyphen and the line break after it.
HYPHEN = "\ufffe"
_HYPHEN_OR_UNKNOWN = lazy("[\x02\ufffe]")
_BATCH = 256
# By the way the text runs on the sheet: which sides of a character's box (left, top, right,
# bottom) it starts and ends at, and the sign that makes positions grow along the line.
_DIRECTIONS = {"east": (0, 2, 1), "north": (3, 1, 1), "west": (2, 0, -1), "south": (1, 3, -1)}


class Characters:
    """An index into `text` is PDFium's index of that character."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._text_page = page.get_textpage()
        self._handle = self._text_page.raw
        self._address = calls.address(self._handle)
        self._box, self._matrix = (ctypes.c_float * 4)(), (ctypes.c_float * 6)()
        self._box_out, self._matrix_out = map(ctypes.addressof, (self._box, self._matrix))
        self._boxes = (ctypes.c_float * (4 * _BATCH))()
        self._font = ctypes.create_string_buffer(128)
        self.text = self._characters()
        self._in_columns = self._is_written_in_columns()
        self._direction = "south" if self._in_columns else self._main_direction()
        self._start, self._end, self._sign = _DIRECTIONS[self._direction]
        self._upright = self._direction in ("east", "west")
        self._level = 3 if self._upright else 2
        left, bottom, right, top = page.get_bbox()
        self.height: float = top - bottom if self._upright else right - left
        self._top = {"east": top, "north": left, "west": bottom, "south": right}[self._direction]

    def _characters(self) -> str:
        count = self._text_page.count_chars()
        text: str = self._text_page.get_text_range()
        if len(text) != count:
            # PDFium's text leaves out some control characters, which shifts each index after them.
            codes = map(calls.character_code, repeat(self._address), range(count))
            text = "".join([chr(code) if code < 0x110000 else "\0" for code in codes])
        return _HYPHEN_OR_UNKNOWN.sub(self._hyphen_or_unknown, text)

    def _hyphen_or_unknown(self, found: re.Match[str]) -> str:
        return HYPHEN if api.FPDFText_IsHyphen(self._handle, found.start()) == 1 else "\ufffd"

    def _is_written_in_columns(self) -> bool:
        """Chinese and Japanese may run down the page, with each character upright."""
        downward = pairs = 0
        for index in range(0, len(self.text) - 1, len(self.text) // 12 + 1):
            if is_unspaced(self.text[index]) and is_unspaced(self.text[index + 1]):
                first, second = (self._text_page.get_charbox(index + i, loose=True) for i in (0, 1))
                calls.character_matrix(self._address, index, self._matrix_out)
                pairs += 1
                downward += self._matrix[0] > 0 and first[1] - second[1] > abs(first[0] - second[0])
        return 2 * downward > pairs

    def _main_direction(self) -> str:
        votes: Counter[str] = Counter()
        for index in range(0, len(self.text), len(self.text) // 12 + 1):
            if not self.text[index].isspace():
                calls.character_matrix(self._address, index, self._matrix_out)
                sign = -1 if calls.character_size(self._address, index) < 0 else 1
                x, y = sign * self._matrix[0], sign * self._matrix[1]
                level, upward = ("east" if x > 0 else "west"), ("north" if y > 0 else "south")
                votes[level if abs(x) >= abs(y) else upward] += 1
        return max(votes, key=votes.__getitem__, default="east")

    def _type_at(self, index: int) -> tuple[float, float]:
        """A character's size and baseline. The size is 0 if it runs another way than the page."""
        calls.character_matrix(self._address, index, self._matrix_out)
        a, b, c, d, x, y = self._matrix[:]
        size = calls.character_size(self._address, index)
        if not self._upright:
            y = 2 * self._top - x
            a, b = (-a, b) if self._in_columns else (b, a)
        if a * size * self._sign <= 0 or abs(b) > 0.2 * abs(a):
            return 0, 0
        return abs(size) * hypot(c, d), (self._top - y) * self._sign

    def _style_at(self, index: int) -> Style:
        calls.character_font(self._address, index, self._font, 128, None)
        return style_of(self._font.value)

    def _edge(self, index: int, side: int) -> float:
        calls.character_box(self._address, index, self._box_out)
        edge: float = self._box[side] * self._sign
        return edge

    def _edges(self, indexes: Sequence[int]) -> tuple[list[float], list[float]]:
        """Where each of these characters starts and ends."""
        sides = self._sides(indexes)
        starts, ends = sides[self._start :: 4], sides[self._end :: 4]
        return (starts, ends) if self._sign > 0 else ([-x for x in starts], [-x for x in ends])

    def _is_level(self, indexes: Sequence[int]) -> bool:
        """Whether these characters all reach as high and as low."""
        sides = self._sides(indexes)
        return len({*sides[self._level :: 4], *sides[self._level - 2 :: 4]}) < 3

    def _sides(self, indexes: Sequence[int]) -> list[float]:
        """The four of each character's box, with no Python code run for each."""
        boxes = (ctypes.c_float * (4 * len(indexes)))() if len(indexes) > _BATCH else self._boxes
        first, size = ctypes.addressof(boxes), 4 * len(indexes)
        places = range(first, first + 4 * size, 16)
        sum(map(calls.character_box, repeat(self._address), indexes, places))
        return boxes[:size]
