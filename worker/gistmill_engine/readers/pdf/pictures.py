"""Which pages of a PDF are scans, and drawing them for Tesseract."""

from math import sqrt

import pypdfium2
import pypdfium2.raw as api
from PIL import Image

from gistmill_engine.readers.ocr.scanner import MOST_PIXELS, Scan

_DPI = 300
_GLANCE_PIXELS = 120_000


def is_blank(page: pypdfium2.PdfPage) -> bool:
    if not api.FPDFPage_CountObjects(page):
        return True
    tones = [tone for tone, count in enumerate(_tones(page)) if count]
    return tones[-1] - tones[0] < 16


def is_photographed_paper(page: pypdfium2.PdfPage) -> bool:
    """Whether pictures fill the page and show print on paper, as under a scanner's stamp."""
    width, height = page.get_size()
    pictures = page.get_objects([api.FPDF_PAGEOBJ_IMAGE], max_depth=2)
    areas = (
        (right - left) * (top - bottom)
        for left, bottom, right, top in (picture.get_bounds() for picture in pictures)
    )
    if sum(areas) < 0.7 * width * height:
        return False
    tones = _tones(page)
    return 0.7 * sum(tones) < sum(tones[170:]) < sum(tones)


def scan_of(page: pypdfium2.PdfPage, number: int, language: str | None, max_pixels: int) -> Scan:
    return Scan(number, *_drawn(page, min(MOST_PIXELS, max_pixels)), language)


def _tones(page: pypdfium2.PdfPage) -> list[int]:
    return _drawn(page, _GLANCE_PIXELS)[0].histogram()


def _drawn(page: pypdfium2.PdfPage, pixels: int) -> tuple[Image.Image, float]:
    """The page in grey, in no more than about `pixels`, and the resolution that makes."""
    width, height = page.get_size()
    scale = min(_DPI / 72, sqrt(pixels / (width * height)), 20_000 / max(width, height))
    bitmap = page.render(scale, grayscale=True)
    picture = bitmap.to_pil().copy()
    bitmap.close()
    return picture, 72 * scale
