"""Word files."""

from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import docx2txt

from gistmill_engine.builder import DocumentBuilder
from gistmill_engine.context import Context, Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    try:
        with file.open("rb") as opened:
            text = docx2txt.process(opened)
    except KeyError:
        message = f"{source.name} is an archive, not a Word file. Send the files in it."
        raise GistmillError("unsupported_format", message) from None
    except (BadZipFile, ParseError):
        raise GistmillError("corrupt_file", f"{source.name} is a damaged Word file.") from None
    builder = DocumentBuilder()
    for paragraph in text.splitlines():
        builder.add(paragraph)
    return builder.build(name=source.name, format="docx", read_by="docx2txt")
