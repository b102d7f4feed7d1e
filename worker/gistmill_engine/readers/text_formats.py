"""Telling apart the formats that are text, which have no signature."""

import re

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.captions.subtitles import is_subtitles
from gistmill_engine.readers.chat_stamps import is_chat
from gistmill_engine.readers.decoding import decode_head
from gistmill_engine.readers.tables.delimited import is_table
from gistmill_shared.errors import GistmillError

_SAMPLE_CHARACTERS = 65_536

_PAGE = lazy(r"<(!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE)
_PAGE_START = lazy(r"<(!doctype\s+html|html)[^>]*>\s*<(html|head|body|!--)", re.IGNORECASE)
_FRAGMENT = lazy(r"<(p|div|h[1-6]|article|section|table|li|br|title|meta)[\s>/]", re.I)
_MARKDOWN = lazy(
    r"""^(?: \#{1,6}[ ]\S | ``` | ~~~\w*$ | \|?[ ]?:?-{3,}:?[ ]?\|[ ]?:?-{3,} )
    | ^(?<!.\n)>[ ][^\d\s].*\n(?:>.*\n)*\n
    | \A---\n\w+: | \A.+\n={3,}$
    | \[[^\[\]\n]+\]\([^()\s]*[./\#][^()\s]*[)\s] | (?<![*\w])\*\*\w[^*\n]*\*\*""",
    re.MULTILINE | re.VERBOSE,
)
_HEADER = lazy(r"(From \S.*\d{4}.*\n)?((?:[\w-]+:.*\n(?:[ \t].*\n)*)+)")
# No one types these, whereas a memo too may open with From, To and Subject.
_MAIL_FIELD = lazy(r"^(MIME-Version|Message-ID|Received|Return-Path|Content-Type):", re.I | re.M)
_SLACK = lazy(r"""(?=.*"ts": ?"\d{9,}\.\d+")(?=.*"type": ?"message")[\[{]""", re.DOTALL)
_MARKDOWN_BLOCK = lazy(r"^(#{1,6} \S|```)", re.MULTILINE)


def text_format(head: bytes, name: str, column: str | None, charset: str | None) -> str | None:
    """None if these bytes are not text."""
    if (text := decode_head(head, charset)) is None:
        return None
    if len(text) > _SAMPLE_CHARACTERS:
        text = text[:_SAMPLE_CHARACTERS].rpartition("\n")[0] or text[:_SAMPLE_CHARACTERS]
    return _format_of(text.lstrip(), name, column)


def _format_of(text: str, name: str, column: str | None) -> str:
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
