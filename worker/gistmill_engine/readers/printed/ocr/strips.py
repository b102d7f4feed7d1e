"""Cutting a page between its lines, so that several cores can read it, and none its margins."""

from itertools import pairwise
from math import ceil, prod
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from gistmill_engine.arrays import Flags, Integers
from gistmill_engine.readers.printed.ocr import FINEST_DPI, LONGEST_SIDE, MOST_PIXELS

# Ink is looked for in squares of this side, in which a speck of noise fades.
_GRAIN = 2
_CONTRAST = 40
# Starting Tesseract takes as long as reading this many lines.
_FEWEST_LINES = 3
# In pixels: nine points at 200 dpi.
_SMALL_PRINT = 22
# In inches. A narrower gap may lie between letters and their accents.
_NARROWEST_GAP, _BORDER = 0.02, 0.1
_NARROWEST_GUTTER, _SHORTEST_GUTTER = 0.06, 0.6


class Strip(NamedTuple):
    picture: Image.Image
    dpi: float
    # Where its corner is on the page, in pixels.
    left: float = 0
    top: float = 0


def strips_of(page: Image.Image, dpi: float, most: int) -> list[Strip]:
    """From the top down, with about as much ink in each."""
    small = page.reduce(_GRAIN)
    paper = int(np.argmax(small.histogram()))
    ink = np.asarray(small.point([abs(tone - paper) > _CONTRAST for tone in range(256)]), bool)
    heights = ink.sum(axis=0)
    columns = np.flatnonzero(heights)
    # A rule or a scanner's shadow that runs down the page is no reason not to cut.
    ink = ink[:, heights < 0.8 * len(ink)]
    amounts = ink.sum(axis=1)
    rows = np.flatnonzero(amounts)
    if not rows.size:
        return [Strip(page, dpi)]
    margin = round(_BORDER * dpi)
    left = max(_GRAIN * int(columns[0]) - margin, 0)
    right = min(_GRAIN * int(columns[-1]) + margin, page.width)
    first = max(_GRAIN * int(rows[0]) - margin, 0)
    last = min(_GRAIN * int(rows[-1]) + margin, page.height)
    # Tesseract needs the whole of a page to tell its columns apart.
    has_columns = _has_gutter(ink[rows], dpi)
    cuts = [] if has_columns else _cuts(rows, amounts.cumsum(), dpi, most)
    strips = [
        Strip(
            ImageOps.expand(page.crop((left, top, right, bottom)), (0, margin), paper),
            dpi,
            left,
            top - margin,
        )
        for top, bottom in pairwise([first, *cuts, last])
    ]
    # Enlarging helps it with these, and only slows it on other pages.
    return list(map(_enlarged, strips)) if has_columns or _has_small_print(page) else strips


def _enlarged(strip: Strip) -> Strip:
    picture, dpi, left, top = strip
    scale = min(FINEST_DPI / dpi, 1.5)
    size = round(scale * picture.width), round(scale * picture.height)
    if scale < 1.1 or prod(size) > MOST_PIXELS or max(size) > LONGEST_SIDE:
        return strip
    enlarged = picture.resize(size, Image.Resampling.BILINEAR)
    return Strip(enlarged, scale * dpi, scale * left, scale * top)


def _has_small_print(page: Image.Image) -> bool:
    """By the height of the lines in a band that is too narrow to reach two columns."""
    left = page.width // 4
    band = np.asarray(page.crop((left, 0, left + page.width // 12 + 1, page.height)), np.int16)
    rows = (band < np.median(band[::8]) - 2 * _CONTRAST).any(axis=1)
    heights = np.diff(np.flatnonzero(np.diff(rows, prepend=False, append=False)))[::2]
    return heights.size > _FEWEST_LINES and bool(np.percentile(heights, 75) < _SMALL_PRINT)


def _cuts(rows: Integers, ink_above: Integers, dpi: float, most: int) -> list[int]:
    """Each is in the middle of a gap between the `rows` that have ink."""
    gaps = np.diff(rows) - 1
    wide = np.flatnonzero(_GRAIN * gaps >= _NARROWEST_GAP * dpi)
    count = min(most, (len(wide) + 1) // _FEWEST_LINES)
    if count < 2:
        return []
    wide = wide[gaps[wide] >= 0.6 * np.median(gaps[wide])]
    shares = count * ink_above[rows[wide]] / ink_above[-1]
    misses = (np.abs(shares - share) for share in range(1, count))
    chosen = {int(wide[miss.argmin()]) for miss in misses if miss.min() < 0.5}
    return [_GRAIN * int(rows[at] + rows[at + 1] + 1) // 2 for at in sorted(chosen)]


def _has_gutter(ink: Flags, dpi: float) -> bool:
    """Whether white space runs down between some lines' words, as between columns or cells."""
    height, width = (ceil(side * dpi / _GRAIN) for side in (_SHORTEST_GUTTER, _NARROWEST_GUTTER))
    bands = (
        ink[top : top + height] for top in range(0, max(len(ink) - height, 1), height // 2 + 1)
    )
    return any((np.diff(np.flatnonzero(band.any(axis=0))) > width).any() for band in bands)
