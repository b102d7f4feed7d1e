"""Which program reads a page of a PDF: PDFium, pdfplumber or Tesseract."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pypdfium2
import pypdfium2.raw as api

from gistmill_engine.readers.printed.layout.lines import Line, Page
from gistmill_engine.readers.printed.layout.losses import Loss, too_many_pixels
from gistmill_engine.readers.printed.ocr import Scan
from gistmill_engine.readers.printed.pdf import pictures
from gistmill_engine.readers.printed.pdf.drawing import Area, Drawing
from gistmill_engine.readers.printed.pdf.forms import annotations_of
from gistmill_engine.readers.printed.pdf.garbage import is_garbage, language_shown, legible
from gistmill_engine.readers.printed.pdf.pdfium import TextLayer
from gistmill_shared.schemas.options import Options

if TYPE_CHECKING:
    from gistmill_engine.readers.printed.pdf.plumber import SecondReader

# A scan may carry this much real text: a page number, or the stamp of a scanner or a court.
_LONGEST_STAMP = 200
_DAMAGED = "The file is damaged there. Export or download it again."


@dataclass(frozen=True)
class PageReader:
    second: Callable[[], "SecondReader"]
    uses_second: bool
    options: Options
    max_pixels: int

    def page(self, pdf: pypdfium2.PdfDocument, index: int) -> Page | Loss | Scan:
        try:
            with closing(pdf[index]) as page:
                have_text, strikes = annotations_of(page)
                if not have_text or api.FPDFPage_Flatten(page, api.FLAT_NORMALDISPLAY) != 1:
                    return self._read(page, index + 1, strikes)
            # What was typed is part of the page from its next loading on.
            with closing(pdf[index]) as page:
                return self._read(page, index + 1, strikes)
        except pypdfium2.PdfiumError:
            lines = self.second().lines(index, None) if self.uses_second else []
            height = max((line.y for line in lines), default=0)
            return (
                Page(index + 1, 1.1 * height, lines)
                if lines
                else Loss(index + 1, "corrupt_file", _DAMAGED)
            )

    def _read(
        self, page: pypdfium2.PdfPage, number: int, strikes: list[Area]
    ) -> Page | Loss | Scan:
        layer, drawing = TextLayer(page), Drawing(page, strikes)
        lines: list[Line] | None = None
        if self.uses_second or (self.options.reader != "ocr" and drawing.drops_glyphs()):
            lines = self.second().lines(number - 1, drawing)
        text = layer.text.strip() if lines is None else " ".join(line.text for line in lines)
        garbage = is_garbage(text)
        if self.uses_second and self.options.reader == "auto":
            # The first reader has been through this file, and so has Tesseract.
            return Page(number, layer.height, [] if garbage else lines or [])
        if (
            text
            and not garbage
            and self.options.reader != "ocr"
            and not self._is_stamp(text, page, drawing)
        ):
            lines = layer.lines(drawing) if lines is None else lines
            kept = legible(lines, text)
            return Page(number, layer.height, kept, is_partial=len(kept) < len(lines))
        if pictures.largest_picture(page) > self.max_pixels:
            return too_many_pixels(number, self.max_pixels)
        if not api.FPDFPage_CountObjects(page):
            return Page(number, layer.height, [])
        language = self.options.language or (language_shown(text) if garbage else None)
        scan = pictures.scan_of(page, number, language, self.max_pixels, has_writing=garbage)
        return scan if garbage or not pictures.is_blank(scan) else Page(number, layer.height, [])

    def _is_stamp(self, text: str, page: pypdfium2.PdfPage, drawing: Drawing) -> bool:
        """Whether the page's own writing is in a picture or in shapes, and not in `text`."""
        if len(text) >= _LONGEST_STAMP:
            return False
        if 0 < pictures.largest_picture(page) <= self.max_pixels:
            return pictures.is_photographed_paper(page)
        return drawing.has_outlined_text()
