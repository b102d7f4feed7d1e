"""Telling a file's format from its content."""

import re
from pathlib import Path

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.formats import FORMATS, HEAD_BYTES
from gistmill_shared.errors import GistmillError

_HEIC = re.compile(rb".{4}ftyp(hei[cx]|mif1)", re.DOTALL)
_ARCHIVE = re.compile(rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd")
# In a zip from Slack or WhatsApp.
CHAT_PART = lazy(
    r"(^|/)(users\.json|\d{4}-\d\d-\d\d\.json|(_chat|[^./][^/]*whatsapp[^/]*|whatsapp[^/]*)\.txt)$"
)


def format_of(file: Path, name: str, column: str | None = None, charset: str | None = None) -> str:
    """A key of `FORMATS`."""
    with file.open("rb") as opened:
        head = opened.read(HEAD_BYTES)
    if not head:
        raise GistmillError("no_text", f"{name} is empty.")
    if _HEIC.match(head):
        message = f"{name} is a HEIC picture, which cannot be read. Save it as JPEG or PNG."
        raise GistmillError("unsupported_format", message)
    for format, entry in FORMATS.items():
        if entry.signature and re.match(entry.signature, head, re.DOTALL):
            return format
    if _ARCHIVE.match(head):
        raise not_a_document(name)
    # A PDF or a picture need not wait for the detector of character sets to load.
    from gistmill_engine.readers.text_formats import text_format

    return text_format(head, name, column, charset) or "recording"


def not_a_document(name: str) -> GistmillError:
    message = f"{name} is an archive, not a document. Unpack it and send the files in it."
    return GistmillError("unsupported_format", message)
