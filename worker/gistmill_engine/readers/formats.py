"""Telling a file's format from its content."""

import re
from pathlib import Path

from charset_normalizer import is_binary

from gistmill_shared.errors import GistmillError

_HTML = re.compile(rb"<(!doctype html|html|head|body)[\s>]", re.IGNORECASE)


def format_of(file: Path, name: str) -> str:
    with file.open("rb") as opened:
        head = opened.read(4096)
    if not head:
        raise GistmillError("no_text", f"{name} is empty.")
    if head.lstrip().startswith(b"%PDF-"):
        return "pdf"
    if head.startswith(b"PK\x03\x04"):
        return "docx"
    if _HTML.search(head):
        return "html"
    return "recording" if is_binary(head.rpartition(b" ")[0] or head) else "txt"
