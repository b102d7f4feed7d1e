"""One reader a format, each turning a file into a Document."""

from importlib import import_module

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.formats import format_of
from gistmill_engine.text.layout import find_blocks
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

# Modules with a `read(file, source, options, context)`, imported on first use.
READERS = {
    "txt": "gistmill_engine.readers.plain",
    "html": "gistmill_engine.readers.html",
    "pdf": "gistmill_engine.readers.pdf",
    "docx": "gistmill_engine.readers.docx",
    "recording": "gistmill_engine.speech",
}


def read_text(source: Source) -> Document:
    """Submitted text, kept character for character."""
    text = source.text or ""
    return Document(
        name=source.name,
        format="text",
        read_by="text",
        title=source.title,
        text=text,
        blocks=find_blocks(text),
    )


def read_file(source: Source, options: Options, context: Context) -> Document:
    assert source.file
    context.progress("reading", 0)
    reader = import_module(READERS[format_of(source.file, source.name)])
    document: Document = reader.read(source.file, source, options, context)
    if not document.blocks:
        raise GistmillError("no_text", f"{source.name} has no text to summarize.")
    return document
