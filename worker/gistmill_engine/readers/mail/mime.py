"""A page that a browser saved as one file (MHTML), or a saved email: the body, decoded."""

from email import message_from_bytes, policy
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.decoding import decode
from gistmill_engine.readers.plain import read_plain
from gistmill_engine.readers.web.html import read_page
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    try:
        message = message_from_bytes(file.read_bytes(), policy=policy.default)
        body = message.get_body(("plain", "html"))
        subject = str(message.get("Subject", ""))
    except (RecursionError, ValueError, LookupError, AttributeError):
        raise GistmillError("corrupt_file", f"{source.name} is damaged. Save it again.") from None
    data = body and body.get_payload(decode=True)
    text = decode(data, body.get_content_charset()) if body and isinstance(data, bytes) else None
    if not (body and text):
        raise GistmillError("no_text", f"{source.name} has no text. Send any attachment by itself.")
    if body.get_content_subtype() == "html":
        document = read_page(text, source, options, context)
    else:
        document = read_plain(text, source, context)
    document.format = "mhtml" if message.get_content_subtype() == "related" else "eml"
    document.title = document.title or subject
    return document
