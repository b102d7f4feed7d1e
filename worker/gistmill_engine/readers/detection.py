"""Telling a file's format from its content."""

import re
from pathlib import Path

from gistmill_engine.readers.captions.subtitles import is_subtitles
from gistmill_engine.readers.chat_stamps import is_chat
from gistmill_engine.readers.decoding import HEAD_BYTES, decode_head
from gistmill_engine.readers.formats import FORMATS
from gistmill_engine.readers.tables.delimited import is_table
from gistmill_shared.errors import GistmillError

_SAMPLE_CHARACTERS = 65_536

_HEIC = re.compile(rb".{4}ftyp(hei[cx]|mif1)", re.DOTALL)
_ARCHIVE = re.compile(rb"\x1f\x8b\x08|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd")
_PAGE = re.compile(r"<(!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_PAGE_START = re.compile(r"<(!doctype\s+html|html)[^>]*>\s*<(html|head|body|!--)", re.IGNORECASE)
_FRAGMENT = re.compile(r"<(p|div|h[1-6]|article|section|table|li|br|title|meta)[\s>/]", re.I)
_MARKDOWN = re.compile(
    r"""^(?: \#{1,6}[ ]\S | ``` | ~~~\w*$ | \|?[ ]?:?-{3,}:?[ ]?\|[ ]?:?-{3,} )
    | ^(?<!.\n)>[ ][^\d\s].*\n(?:>.*\n)*\n
    | \A---\n\w+: | \A.+\n={3,}$
    | \[[^\[\]\n]+\]\([^()\s]*[./\#][^()\s]*[)\s] | (?<![*\w])\*\*\w[^*\n]*\*\*""",
    re.MULTILINE | re.VERBOSE,
)
_HEADER = re.compile(r"(From \S.*\d{4}.*\n)?((?:[\w-]+:.*\n(?:[ \t].*\n)*)+)")
# No one types these, whereas a memo too may open with From, To and Subject.
_MAIL_FIELD = re.compile(
    r"^(MIME-Version|Message-ID|Received|Return-Path|Content-Type):", re.I | re.M
)
_SLACK = re.compile(r"""(?=.*"ts": ?"\d{9,}\.\d+")(?=.*"type": ?"message")[\[{]""", re.DOTALL)
# In a zip from Slack or WhatsApp.
CHAT_PART = re.compile(
    r"(^|/)(users\.json|\d{4}-\d\d-\d\d\.json|(_chat|[^./][^/]*whatsapp[^/]*|whatsapp[^/]*)\.txt)$"
)
_MARKDOWN_BLOCK = re.compile(r"^(#{1,6} \S|```)", re.MULTILINE)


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
    text = decode_head(head, charset)
    if text is None:
        return "recording"
    if len(text) > _SAMPLE_CHARACTERS:
        text = text[:_SAMPLE_CHARACTERS].rpartition("\n")[0] or text[:_SAMPLE_CHARACTERS]
    return _text_format(text.lstrip(), name, column)


def not_a_document(name: str) -> GistmillError:
    message = f"{name} is an archive, not a document. Unpack it and send the files in it."
    return GistmillError("unsupported_format", message)


def _text_format(text: str, name: str, column: str | None) -> str:
    header = _HEADER.match(text)
    if header and (header[1] or _MAIL_FIELD.search(header[2]) or name.lower().endswith(".eml")):
        return "mime"
    if text[:1] in "[{" and _SLACK.match(text):
        return "chats"
    if (header and "from:" in header[2].lower()) or is_chat(text[:3000]):
        return "txt"
    # A name only settles what the content leaves open: any text is also valid Markdown.
    named_markdown = name.lower().endswith((".md", ".markdown"))
    if text.startswith("<"):
        if _PAGE.search(text[:2000]):
            return "html"
        if text.startswith("<?xml") and not _FRAGMENT.match(text.partition(">")[2].lstrip()):
            message = f"{name} is XML of a kind that cannot be read. Send it as text or a document."
            raise GistmillError("unsupported_format", message)
        is_markdown = named_markdown or _MARKDOWN_BLOCK.search(text)
        if text.startswith(("<!--", "<script", "<style")) or _FRAGMENT.search(text):
            return "md" if is_markdown else "html"
    if name.lower().endswith((".html", ".htm")) and _FRAGMENT.search(text):
        return "html"
    if is_subtitles(text):
        return "subtitles"
    if named_markdown and column is None and _MARKDOWN_BLOCK.search(text):
        return "md"
    if is_table(text, name, column):
        return "table"
    if named_markdown or _MARKDOWN.search(text):
        return "md"
    return "html" if _PAGE_START.search(text[:2000]) else "txt"
