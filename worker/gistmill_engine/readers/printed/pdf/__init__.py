"""PDF files."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import pypdfium2

from gistmill_engine.context import Context, Source
from gistmill_engine.models.allocator import give_back_memory
from gistmill_engine.readers.printed.layout.lines import Page
from gistmill_engine.readers.printed.layout.losses import Loss
from gistmill_engine.readers.printed.ocr import Scan
from gistmill_engine.readers.printed.pdf import forms
from gistmill_engine.readers.printed.pdf.pages import PageReader
from gistmill_engine.readers.printed.reading import read_pages
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

if TYPE_CHECKING:
    from gistmill_engine.readers.printed.pdf.plumber import SecondReader

# PDFium keeps all that it has parsed until the file is closed.
_PAGES_AN_OPENING = 100
# From this many pages on, reading takes seconds.
_LONG = {"pdfium": 1000, "pdfplumber": 30}
# PDFium is not safe in two threads at once, even on different files, and Python callers use them.
_PDFIUM = threading.Lock()


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    with _PDFIUM:
        return _read(file, source, options, context)


def _read(file: Path, source: Source, options: Options, context: Context) -> Document:
    # The password may be meant for another file of the same job.
    if options.password and not _is_locked(file):
        options = options.model_copy(update={"password": None})

    def read_with(reader: str) -> Document:
        with closing(_open(file, source.name, options.password)) as pdf:
            count = len(pdf)
            metadata = {key: _metadata(pdf, key) for key in ("Title", "Author")}
            if _LONG[reader] <= count <= context.settings.max_pages:
                context.go_slow()
            pages = _pages(pdf, file, source.name, reader, options, context)
            document = read_pages(
                pages, count, metadata, source, context, format="pdf", read_by=reader
            )
        if count > _PAGES_AN_OPENING:
            give_back_memory()
        if count == 1:
            forms.check_for_stand_in(document.text, source.name)
        return document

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
    pdf: pypdfium2.PdfDocument,
    file: Path,
    name: str,
    reader: str,
    options: Options,
    context: Context,
) -> Iterator[Page | Loss | Scan]:
    count = len(pdf)
    with ExitStack() as opened:

        @cache
        def second() -> "SecondReader":
            from gistmill_engine.readers.printed.pdf.plumber import SecondReader

            if _LONG["pdfplumber"] <= count:
                context.go_slow()
            return opened.enter_context(closing(SecondReader(file, name, options.password)))

        reading = PageReader(second, reader == "pdfplumber", options, context.settings.max_pixels)
        for first in range(0, count, _PAGES_AN_OPENING):
            with closing(_open(file, name, options.password) if first else pdf) as pdf:
                forms.prepare(pdf, name)
                for index in range(first, min(first + _PAGES_AN_OPENING, count)):
                    yield reading.page(pdf, index)
