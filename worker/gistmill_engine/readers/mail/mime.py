"""Saved email, one message or an mbox of them; and a page that a browser saved as one file."""

import re
from collections.abc import Iterator
from email import message_from_bytes, policy
from email.message import EmailMessage
from functools import lru_cache
from pathlib import Path
from typing import Any

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.decoding import decode, text_of
from gistmill_engine.readers.mail.emails import Email, body_of, lay_out
from gistmill_engine.readers.web.html import read_page
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.options import Options

_MBOX_LINE = re.compile(rb"From (?<![^\n]From )\S.*\d\d:\d\d.*\d{4}.*\n(?=[\w-]+:)")
_ESCAPED = re.compile(rb">(?<![^\n]>)(?=>*From )")
# The parser would otherwise parse a header again each time that it is looked at.
_PARSING = policy.default.clone(header_factory=lru_cache(maxsize=32)(policy.default.header_factory))


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    data = file.read_bytes()
    if b"\0" in data[:100]:
        data = text_of(file, source).encode()
    before, *boxed = _MBOX_LINE.split(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    saved = [before, *(_ESCAPED.sub(b"", each) for each in boxed)]
    try:
        messages = [message_from_bytes(each, policy=_PARSING) for each in saved if each]
        if page := _saved_page(messages[0]):
            subject = _header(messages[0], "Subject")
        else:
            emails = [email for each in messages for email in _emails(each, source.name)]
    except (RecursionError, ValueError, LookupError, AttributeError) as error:
        raise GistmillError("corrupt_file", f"{source.name} is damaged. Save it again.") from error
    if not page:
        return lay_out(emails, source, "mbox" if len(messages) > 1 else "eml", options, context)
    document = read_page(page, source, options, context)
    document.format, document.title = "mhtml", document.title or subject
    return document


def _saved_page(message: EmailMessage) -> str | None:
    is_mail = "To" in message or "@" in _header(message, "From")
    if is_mail or message.get_content_subtype() != "related":
        return None
    return _text(message.get_body(("html",)))


def _emails(message: EmailMessage, name: str) -> list[Email]:
    """Itself, and those that it carries, as a digest or a forwarded message does."""
    sender, date, subject = (_header(message, each) for each in ("From", "Date", "Subject"))
    emails = [own := Email(sender, date, subject, "")]

    def texts(part: Any) -> Iterator[str]:
        kind, subtype = part.get_content_maintype(), part.get_content_subtype()
        if kind == "message" and subtype == "rfc822" and part.is_multipart():
            emails.extend(_emails(part.get_payload(0), name))
        elif subtype == "alternative":
            plain, page = (_text(part.get_body((each,))) for each in ("plain", "html"))
            yield body_of(plain, page, name)
            # Apple Mail keeps attachments with the page.
            own.attachments += map(_file, filter(_is_file, part.walk()))
        elif kind == "multipart":
            for each in part.iter_parts():
                yield from texts(each)
        elif _is_file(part):
            own.attachments.append(_file(part))
        elif kind == "text" and subtype in ("plain", "html"):
            yield body_of(None, _text(part), name) if subtype == "html" else _text(part) or ""

    own.body = "\n\n".join(texts(message))
    return emails


def _is_file(part: Any) -> bool:
    """A picture that is shown in the message, such as a logo, is no attachment."""
    if part.is_multipart():
        return False
    if part.get_content_maintype() == "image":
        return bool(part.is_attachment() and "Content-ID" not in part)
    return bool(part.is_attachment() or part.get_filename())


def _file(part: Any) -> tuple[str, bytes]:
    return part.get_filename() or "", part.get_payload(decode=True) or b""


def _text(part: Any) -> str | None:
    data = part.get_payload(decode=True) if part is not None else None
    text = decode(data, part.get_content_charset()) if data else None
    if text and str(part.get_param("format")).lower() == "flowed":
        # A line that ends in a space goes on in the next, if that is quoted as often.
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        return _unflowed(text, joint)
    return text


def _unflowed(text: str, joint: str) -> str:
    pieces, open_marks = list[str](), None
    for line in text.split("\n"):
        rest = line.lstrip(">")
        marks = line[: len(line) - len(rest)]
        if marks == open_marks:
            pieces[-1] = pieces[-1][:-1] + joint
            pieces.append(rest.removeprefix(" "))
        else:
            pieces.append(f"\n{line}")
        open_marks = marks if rest.endswith(" ") and rest.strip() not in ("", "--") else None
    return "".join(pieces)


def _header(message: EmailMessage, name: str) -> str:
    """As it is written. The parser's own form of an address drops a name in brackets."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    if raw.isascii() and "=?" not in raw:
        return storable(" ".join(raw.split()))
    return storable(str(policy.default.header_fetch_parse("X-Text", raw)))
