"""PDF files."""

import threading
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.printed.layout.lines import Page
from gistmill_engine.readers.printed.layout.losses import Loss, too_many_pixels
from gistmill_engine.readers.printed.ocr import Scan
from gistmill_engine.readers.printed.pdf import pictures
from gistmill_engine.readers.printed.pdf.garbage import is_garbage, language_shown
from gistmill_engine.readers.printed.pdf.pdfium import TextLayer
from gistmill_engine.readers.printed.reading import read_pages
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

# PDFium keeps all that it has parsed until the file is closed.
_PAGES_AN_OPENING = 250
# From this many pages on, reading takes seconds.
_LONG = {"pdfium": 1000, "pdfplumber": 30}
# A scan may carry this much real text: a page number, or the stamp of a scanner or a court.
_LONGEST_STAMP = 200
# PDFium is not safe in two threads at once, even on different files, and Python callers use them.
_PDFIUM = threading.Lock()


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    with _PDFIUM:
        return _read(file, source, options, context)


def _read(file: Path, source: Source, options: Options, context: Context) -> Document:
    # The password may be meant for another file of the same job.
    if options.password and not _is_locked(file):
        options = options.model_copy(update={"password": None})
    with closing(_open(file, source.name, options.password)) as pdf:
        count = len(pdf)
        metadata = {key: _metadata(pdf, key) for key in ("Title", "Author")}

    def read_with(reader: str) -> Document:
        if _LONG[reader] <= count <= context.settings.max_pages:
            context.go_slow()
        pages = _pages(file, source.name, count, reader, options, context)
        return read_pages(pages, count, metadata, source, context, format="pdf", read_by=reader)

    if options.reader != "pdfplumber":
        document = read_with("pdfium")
        if document.blocks or options.reader == "ocr":
            return document
    return read_with("pdfplumber")


def _is_locked(file: Path) -> bool:
    try:
        pypdfium2.PdfDocument(file).close()
    except pypdfium2.PdfiumError:
        return True
    return False


def _open(file: Path, name: str, password: str | None) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(file, password=password)
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_SECURITY:
            message = f"{name} is locked with a certificate or DRM. Send an unlocked copy."
            raise GistmillError("unsupported_format", message) from None
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            wrong = f"The password does not open {name}: check `password`."
            message = wrong if password else f"{name} needs a password: send it as `password`."
            raise GistmillError("password_required", message) from None
        message = f"{name} is a damaged or incomplete PDF. Export or download it again."
        raise GistmillError("corrupt_file", message) from None


def _metadata(pdf: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return str(pdf.get_metadata_value(key)).replace("\0", "")
    except UnicodeDecodeError:
        return ""


def _pages(
    file: Path, name: str, count: int, reader: str, options: Options, context: Context
) -> Iterator[Page | Loss | Scan]:
    second = None
    if reader == "pdfplumber":
        from gistmill_engine.readers.printed.pdf import plumber

        second = plumber.pages_of(file, name, options.password)
    for first in range(0, count, _PAGES_AN_OPENING):
        with closing(_open(file, name, options.password)) as pdf:
            for index in range(first, min(first + _PAGES_AN_OPENING, count)):
                found = next(second, None) if second else None
                try:
                    with closing(pdf[index]) as page:
                        read = _page(page, index + 1, found, options, context)
                except pypdfium2.PdfiumError:
                    cause = "The file is damaged there. Export or download it again."
                    read = found or Loss(index + 1, "corrupt_file", cause)
                yield read


def _page(
    page: pypdfium2.PdfPage, number: int, found: Page | None, options: Options, context: Context
) -> Page | Loss | Scan:
    """`found` is the page as the second reader has it, if that is the one in use."""
    layer, limit = TextLayer(page), context.settings.max_pixels
    text = " ".join(line.text for line in found.lines) if found else layer.text.strip()
    if found and options.reader == "auto":
        # The first reader has been through this file, and so has Tesseract.
        return Page(number, found.height, [] if is_garbage(text) else found.lines)
    garbage = is_garbage(text)
    if text and not garbage and options.reader != "ocr":
        stamp = len(text) < _LONGEST_STAMP and 0 < pictures.largest_picture(page) <= limit
        if not (stamp and pictures.is_photographed_paper(page)):
            return found or Page(number, layer.height, layer.lines())
    if pictures.largest_picture(page) > limit:
        return too_many_pixels(number, limit)
    if pictures.is_blank(page):
        return Page(number, layer.height, [])
    language = options.language or (language_shown(text) if garbage else None)
    return pictures.scan_of(page, number, language, limit)
