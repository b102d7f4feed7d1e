"""One reader a format, each turning a file into a Document."""

from importlib import import_module
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import limits
from gistmill_engine.readers.back_matter import set_aside
from gistmill_engine.text.blocks import find_blocks
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.options import Options

# Modules with a `read(file, source, options, context)`, imported on first use.
READERS = {
    "txt": "gistmill_engine.readers.plain",
    "md": "gistmill_engine.readers.web.markdown",
    "html": "gistmill_engine.readers.web.html",
    "mime": "gistmill_engine.readers.mail.mime",
    "subtitles": "gistmill_engine.readers.captions.subtitles",
    "table": "gistmill_engine.readers.tables.rows",
    "pdf": "gistmill_engine.readers.printed.pdf",
    "image": "gistmill_engine.readers.printed.scan",
    "docx": "gistmill_engine.readers.office.docx",
    "pptx": "gistmill_engine.readers.office.pptx",
    "office": "gistmill_engine.readers.office.converted",
    "spreadsheet": "gistmill_engine.readers.office.converted",
    "recording": "gistmill_engine.readers.speech",
}

# The formats that each value of `reader` suits, and what to call them.
_SECOND_READERS = {
    "pdfplumber": ({"pdf"}, "PDF files"),
    "docx2txt": ({"docx"}, "DOCX files"),
    "newspaper": ({"html"}, "web pages"),
    "ocr": ({"pdf", "image"}, "PDF files and scans"),
}


def read_text(source: Source) -> Document:
    """Submitted text, kept character for character."""
    text = source.text or ""
    document = Document(
        name=source.name,
        format="text",
        read_by="text",
        title=source.title,
        text=text,
        blocks=find_blocks(text),
    )
    set_aside(document)
    return document


def read_file(source: Source, options: Options, context: Context) -> Document:
    assert source.file
    context.progress("reading", 0)
    format = _admit(source.file, source, options, context)
    document: Document = import_module(READERS[format]).read(source.file, source, options, context)
    limits.check_length(len(document.text), source.name, context.settings)
    if not document.blocks:
        raise GistmillError("no_text", f"{source.name} has no text to summarize.")
    set_aside(document)
    document.title, document.author = _one_line(document.title), _one_line(document.author)
    return document


def check_suits(options: Options, format: str, name: str) -> None:
    """Refuse a `reader` or `column` that would otherwise be ignored without a word."""
    if options.reader != "auto":
        formats, kind = _SECOND_READERS[options.reader]
        if format not in formats:
            raise GistmillError(
                "unsupported_option",
                f"`reader={options.reader}` reads only {kind}, and {name} is not one. "
                "Leave `reader` out.",
            )
    if options.column is not None and format not in ("table", "spreadsheet"):
        raise GistmillError(
            "unsupported_option",
            f"`column` is for CSV, TSV, JSON Lines and spreadsheets, and {name} is not a table "
            f"with a column “{options.column}”. Leave `column` out.",
        )


def _admit(file: Path, source: Source, options: Options, context: Context) -> str:
    """The file's format, once it is known to be within the limits and to suit the options."""
    from gistmill_engine.readers.detection import format_of

    size = file.stat().st_size
    format = format_of(file, source.name, options.column, source.charset)
    limits.check_size(size, format, source.name, context.settings)
    # These readers know better than the size does how long they will take.
    if format not in ("pdf", "image", "recording"):
        limits.pace(size, format, context)
    if format == "zip":
        from gistmill_engine.readers.office.package import format_of_package

        format = format_of_package(file, source.name, context)
    elif format == "office":
        from gistmill_engine.readers.office.converted import format_of_office_file

        format = format_of_office_file(file)
    check_suits(options, format, source.name)
    return format


def _one_line(detail: str | None) -> str | None:
    return storable(" ".join((detail or "")[:2000].split())) or None
