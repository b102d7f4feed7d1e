"""What a page draws beside its text, and so which of the text nobody sees or is to count."""

import ctypes
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import compress, repeat
from operator import attrgetter
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as api

from gistmill_engine.readers.printed.pdf import calls

# A page with more is a map or a plot, whose strokes cross its labels by chance.
_MOST_SHAPES = 3000
_THICKEST_RULE = 5
_FONT_SAMPLES = 40
# Letters drawn as shapes. Fewer may be a logo.
_FEWEST_OUTLINES = 200


class Area(NamedTuple):
    """In the page's own coordinates, which grow upwards."""

    left: float
    bottom: float
    right: float
    top: float

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class Drawing:
    def __init__(self, page: pypdfium2.PdfPage, strikes: Iterable[Area]) -> None:
        """`strikes` are the lines that the page's annotations draw through its text."""
        self._numbers, self._colour = (ctypes.c_float * 4)(), (ctypes.c_uint * 4)()
        self._numbers_out, self._colour_out = _addresses(self._numbers), _addresses(self._colour)
        count = api.FPDFPage_CountObjects(page)
        self._objects = list(map(calls.page_object, repeat(calls.address(page.raw)), range(count)))
        self._types = bytes(map(calls.object_type, self._objects))
        self._is_crowded = count - self._types.count(api.FPDF_PAGEOBJ_TEXT) > _MOST_SHAPES
        self._paths = {} if self._is_crowded else self._bounds(api.FPDF_PAGEOBJ_PATH)
        thin = (
            Area(left, bottom, right, top)
            for path, (left, bottom, right, top) in self._paths.items()
            if top - bottom < _THICKEST_RULE
            and top - bottom < right - left
            and calls.path_segments(path) < 7
        )
        self._rules = sorted([*thin, *strikes], key=attrgetter("middle"))
        self._levels = [rule.middle for rule in self._rules]
        self.has_marks = bool(self._rules or self.black_boxes)

    def rules_through(self, baseline: float, size: float) -> list[Area]:
        """Those at the height at which a line of this type is struck out."""
        first = bisect_left(self._levels, baseline + 0.15 * size)
        rules = self._rules[first : bisect_right(self._levels, baseline + 0.48 * size, first)]
        return rules and [rule for rule in rules if rule.top - rule.bottom < 0.25 * size]

    def unseen(self, texts: Iterable[int]) -> set[int]:
        """Of these text objects, those that are white or not painted, on bare paper."""
        return {
            text
            for text in texts
            if self._is_unpainted(text) and not self._is_crowded and not self._has_backdrop(text)
        }

    def is_blacked_out(self, text: int, x: float, y: float) -> bool:
        """Whether a black box is drawn over this point of a text object."""
        return any(
            area.holds(x, y) and self._order[box] > self._order.get(text, len(self._objects))
            for box, area in self.black_boxes.items()
        )

    def unseen_areas(self) -> list[Area]:
        """Where text is unseen or blacked out, for a reader that knows no objects."""
        texts = self._areas(api.FPDF_PAGEOBJ_TEXT)
        unseen = self.unseen(texts)
        covers = [
            area
            for box, area in self.black_boxes.items()
            if any(
                self._order[text] < self._order[box]
                and area.holds(max(own.left, area.left), own.middle)
                and own.right > area.left
                for text, own in texts.items()
            )
        ]
        return covers + [texts[text] for text in unseen if len(unseen) < len(texts)]

    @cached_property
    def black_boxes(self) -> dict[int, Area]:
        return {
            path: Area(left, bottom, right, top)
            for path, (left, bottom, right, top) in self._paths.items()
            if top - bottom > 5 < right - left
            and calls.path_segments(path) < 6
            and max(self._fill(path) or [255]) < 20
            and not calls.object_is_translucent(path)
        }

    def drops_glyphs(self) -> bool:
        """PDFium passes over a character that stands alone if no font here can draw it."""
        sample = self._objects[:: len(self._objects) // _FONT_SAMPLES + 1]
        fonts = {font for font in set(map(calls.text_font, sample)) if font and _is_absent(font)}
        areas = (self._area(text) for text in self._objects if calls.text_font(text) in fonts)
        return bool(fonts) and any(area.right - area.left < 0.01 for area in areas)

    def has_outlined_text(self) -> bool:
        """Some programs print each letter as a shape."""
        paths = self._areas(api.FPDF_PAGEOBJ_PATH)
        small = (path for path, area in paths.items() if 2 < area.top - area.bottom < 20)
        # A plot's points are all of one shape.
        shapes = [count for count in map(calls.path_segments, small) if count > 8]
        return len(shapes) >= _FEWEST_OUTLINES and len(set(shapes)) > 8

    def _is_unpainted(self, text: int) -> bool:
        mode = calls.text_mode(text)
        if mode != api.FPDF_TEXTRENDERMODE_FILL:
            return bool(mode == api.FPDF_TEXTRENDERMODE_INVISIBLE)
        if not calls.object_colour(text, *self._colour_out):
            return False
        red, green, blue, opacity = self._colour[:]
        return bool(not opacity or (red > 250 and green > 250 and blue > 250))

    def _has_backdrop(self, text: int) -> bool:
        """A scan lies under its recognised text, and a colour under white letters."""
        if text not in self._order:
            # It is within a group, whose other parts are not known.
            return True
        area = self._area(text)
        return any(
            back.holds((area.left + area.right) / 2, area.middle) for back in self._backdrops
        )

    @cached_property
    def _backdrops(self) -> list[Area]:
        kinds = (api.FPDF_PAGEOBJ_IMAGE, api.FPDF_PAGEOBJ_SHADING, api.FPDF_PAGEOBJ_FORM)
        coloured = [Area(*box) for path, box in self._paths.items() if not self._is_white(path)]
        areas = [*coloured, *(area for kind in kinds for area in self._areas(kind).values())]
        return sorted(areas, key=lambda area: area.left - area.right)

    def _is_white(self, path: int) -> bool:
        return min(self._fill(path) or [0]) > 250

    @cached_property
    def _order(self) -> dict[int, int]:
        return {found: index for index, found in enumerate(self._objects)}

    def _fill(self, path: int) -> list[int] | None:
        calls.path_mode(path, *self._colour_out[:2])
        is_filled = self._colour[0] and calls.object_colour(path, *self._colour_out)
        return self._colour[:3] if is_filled else None

    def _of_type(self, kind: int) -> list[int]:
        if kind not in self._types:
            return []
        return list(compress(self._objects, map(kind.__eq__, self._types)))

    def _areas(self, kind: int) -> dict[int, Area]:
        return {found: Area(*bounds) for found, bounds in self._bounds(kind).items()}

    def _bounds(self, kind: int) -> dict[int, tuple[float, ...]]:
        objects = self._of_type(kind)
        numbers = array("f", bytes(16 * len(objects)))
        first = numbers.buffer_info()[0]
        places = (range(first + 4 * side, first + 16 * len(objects), 16) for side in range(4))
        sum(map(calls.object_bounds, objects, *places))
        return dict(zip(objects, zip(*[iter(numbers)] * 4, strict=True), strict=True))

    def _area(self, found: int) -> Area:
        calls.object_bounds(found, *self._numbers_out)
        return Area._make(self._numbers[:])


def _is_absent(font: int) -> bool:
    """Whether it is a font for Chinese, Japanese or Korean that is neither in the file nor here."""
    if calls.font_is_embedded(font):
        return False
    handle, width = ctypes.cast(font, api.FPDF_FONT), ctypes.c_float()
    api.FPDFFont_GetGlyphWidth(handle, ord("一"), 1, width)
    return width.value > 0.9 and not api.FPDFFont_GetGlyphPath(handle, ord("一"), 1)


def _addresses(four: ctypes.Array[ctypes.c_float] | ctypes.Array[ctypes.c_uint]) -> list[int]:
    return [ctypes.addressof(four) + 4 * index for index in range(4)]
