"""PDF files."""

from pathlib import Path

import pypdfium2

from gistmill_engine.builder import DocumentBuilder
from gistmill_engine.context import Context, Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    builder = DocumentBuilder()
    try:
        with pypdfium2.PdfDocument(file, password=options.password) as pdf:
            for number, page in enumerate(pdf, 1):
                builder.start_page(number)
                builder.add(page.get_textpage().get_text_range().replace("\ufffe", ""))
                page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            message = f"{source.name} needs a password: send it as `password`."
            raise GistmillError("password_required", message) from None
        raise GistmillError("corrupt_file", f"{source.name} is a damaged PDF.") from None
    return builder.build(name=source.name, format="pdf", read_by="pdfium")
