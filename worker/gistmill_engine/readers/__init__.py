"""One reader a format, each turning a file into a Document."""

from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from gistmill_engine.context import Context, Source
from gistmill_engine.patterns import lazy
from gistmill_engine.readers import limits
from gistmill_engine.readers.back_matter import set_aside
from gistmill_engine.readers.formats import FORMATS
from gistmill_engine.readers.passages import mark_speakers
from gistmill_engine.readers.plain import plain_document
from gistmill_engine.readers.titles import could_be_title
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.options import Options

# What each value of `reader` reads, for messages.
_READS = {
    "pdfplumber": "PDF files",
    "docx2txt": "DOCX files",
    "newspaper": "web pages",
    "ocr": "PDF files and scans",
}
# A caption's timing, or a line that ends in a time, as a meeting program's transcript has them.
_TIMED = lazy(r"\d[.,]\d{3}(?: *--> *|,)\d|\d:\d\d *\r?\n")


def read_text(source: Source) -> Document:
    """Submitted text, kept character for character unless it is subtitles."""
    text = source.text or ""
    document = _pasted_subtitles(text, source.name) or plain_document(text, source.name, "text")
    document.title = source.title or _one_line(document.title)
    set_aside(document)
    return document


def read_file(source: Source, options: Options, context: Context) -> Document:
    assert source.file
    context.progress("reading", 0)
    if source.outdated:
        options = _carried_over(options, source.outdated)
    format = _admit(source.file, source, options, context)
    document: Document = _reader(format).read(source.file, source, options, context)
    limits.check_length(len(document.text), source.name, context.settings)
    if not document.blocks:
        raise GistmillError("no_text", f"{source.name} has no text to summarize.")
    if FORMATS[format].may_be_transcript:
        mark_speakers(document)
    set_aside(document)
    document.read_with = _read_with(options, document)
    document.title = _one_line(source.title) or _own_title(document)
    document.author = _one_line(document.author)
    return document


def check_suits(options: Options, format: str, name: str) -> None:
    """Refuse a `reader` or `column` that would otherwise be ignored without a word."""
    entry = FORMATS[format]
    if options.reader not in ("auto", *entry.second_readers):
        raise GistmillError(
            "unsupported_option",
            f"`reader={options.reader}` reads only {_READS[options.reader]}, and {name} is not "
            "one. Leave `reader` out.",
        )
    if options.column is not None and not entry.has_columns:
        raise GistmillError(
            "unsupported_option",
            f"`column` is for CSV, TSV, JSON Lines and spreadsheets, and {name} is not a table "
            f"with a column “{options.column}”. Leave `column` out.",
        )


def _pasted_subtitles(text: str, name: str) -> Document | None:
    if not _TIMED.search(text, 0, 300):
        return None
    from gistmill_engine.readers.captions.subtitles import is_subtitles, read_subtitles

    text = "\n".join(text.lstrip("\ufeff").splitlines())
    return read_subtitles(text, name) if is_subtitles(text) else None


def _admit(file: Path, source: Source, options: Options, context: Context) -> str:
    """The file's format, once it is known to be within the limits and to suit the options."""
    from gistmill_engine.readers.detection import format_of

    size = file.stat().st_size
    format = format_of(file, source.name, options.column, source.charset)
    limits.check_size(size, format, source.name, context.settings)
    limits.pace(size, format, context)
    if FORMATS[format].is_container:
        format = _reader(format).format_within(file, source.name, context)
    check_suits(options, format, source.name)
    return format


def _read_with(options: Options, document: Document) -> dict[str, Any]:
    read_with = options.reading()
    if not document.media_type:
        del read_with["speakers"], read_with["vocabulary"]
    if document.media_type or "tesseract" in document.read_by:
        return read_with | {"language": document.language or options.language}
    del read_with["language"]
    return read_with


def _carried_over(options: Options, outdated: Document) -> Options:
    """Correcting one reading option leaves the others as they were."""
    # The language may have been detected, and is then detected again.
    kept = Options.model_validate(outdated.read_with)
    names = kept.model_fields_set - options.model_fields_set - {"language", "password"}
    return options.model_copy(update={name: getattr(kept, name) for name in names})


def _reader(format: str) -> ModuleType:
    return import_module(f"{__name__}.{FORMATS[format].module}")


def _one_line(detail: str | None) -> str | None:
    return storable(" ".join((detail or "")[:2000].split())) or None


def _own_title(document: Document) -> str | None:
    title = _one_line(document.title)
    return title if title and could_be_title(title) else None
