"""Which pages of a PDF are scans, and drawing them for Tesseract."""

from collections.abc import Iterator
from math import ceil, prod, sqrt
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as api

from gistmill_engine.readers.printed.ocr import FINEST_DPI, MOST_PIXELS, Scan

if TYPE_CHECKING:
    from PIL import Image

_COARSEST_DPI = 190
_GLANCE_PIXELS = 120_000


def is_blank(scan: Scan) -> bool:
    glance = scan.picture.reduce(ceil(sqrt(prod(scan.picture.size) / _GLANCE_PIXELS)))
    tones = [tone for tone, count in enumerate(glance.histogram()) if count]
    return tones[-1] - tones[0] < 16


def largest_picture(page: pypdfium2.PdfPage) -> int:
    """In pixels, known without unpacking it."""
    return max((prod(picture.get_px_size()) for picture in _pictures(page)), default=0)


def is_photographed_paper(page: pypdfium2.PdfPage) -> bool:
    """Whether pictures fill the page and show print on paper, as under a scanner's stamp."""
    bounds = (picture.get_bounds() for picture in _pictures(page))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    if area < 0.7 * prod(page.get_size()):
        return False
    from PIL import ImageChops, ImageFilter

    texts = list(page.get_objects([api.FPDF_PAGEOBJ_TEXT]))
    for text in texts:
        api.FPDFPageObj_SetIsActive(text, False)
    picture, _ = _drawn(page, _GLANCE_PIXELS)
    for text in texts:
        api.FPDFPageObj_SetIsActive(text, True)
    # A slide's background is light too, but smooth.
    edges = ImageChops.difference(picture, picture.filter(ImageFilter.BoxBlur(1))).histogram()
    tones = picture.histogram()
    return sum(tones[150:]) > 0.7 * sum(tones) and sum(edges[12:]) > 0.015 * sum(edges)


def scan_of(
    page: pypdfium2.PdfPage, number: int, language: str | None, max_pixels: int, has_writing: bool
) -> Scan:
    return Scan(number, *_drawn(page, min(MOST_PIXELS, max_pixels)), language, has_writing)


def _pictures(page: pypdfium2.PdfPage) -> Iterator[pypdfium2.PdfImage]:
    yield from page.get_objects([api.FPDF_PAGEOBJ_IMAGE])


def _resolution(page: pypdfium2.PdfPage) -> float:
    """A scan is drawn pixel for pixel, unless it is too coarse or needlessly fine."""
    if api.FPDFPage_CountObjects(page) != 1:
        return FINEST_DPI
    # PDFium rounds a size up, and would then blur the picture to fit.
    own = 71.999 * sqrt(largest_picture(page) / prod(page.get_size()))
    return own if _COARSEST_DPI <= own < FINEST_DPI else FINEST_DPI


def _drawn(page: pypdfium2.PdfPage, pixels: int) -> tuple["Image.Image", float]:
    """The page in grey, in no more than about `pixels`, and the resolution that makes."""
    width, height = page.get_size()
    scale = min(
        _resolution(page) / 72, sqrt(pixels / (width * height)), 20_000 / max(width, height)
    )
    bitmap = page.render(scale, grayscale=True)
    picture = bitmap.to_pil().copy()
    bitmap.close()
    return picture, 72 * scale
