"""Turning the bytes of a text file into text."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

import chardet
import webencodings

from gistmill_engine.context import Source
from gistmill_engine.patterns import lazy
from gistmill_engine.readers.formats import HEAD_BYTES
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import storable

# What terminals and fixed-width exports leave behind: colour codes, padding, an end-of-file mark.
_COLOUR = r"\x1b\[[\d;]*[mK]"
_DEBRIS = lazy(rf"{_COLOUR}|[\0\x1a]")


def decode(data: bytes, declared: str | None = None) -> str | None:
    """The text, with plain line ends, or None if the bytes are not text.

    `declared` is a web server's word for the character set, and is read as browsers read it.
    """
    plain = re.sub(_COLOUR.encode(), b"", data) if b"\x1b" in data else data
    found = chardet.detect(plain, max_bytes=len(plain) or 1, prefer_superset=True)["encoding"]
    if not found:
        return None
    # Unicode is never valid by chance, whereas servers do declare a default that nobody chose.
    if (
        declared
        and not found.lower().startswith("utf")
        and (label := webencodings.lookup(declared))
    ):
        found = label.codec_info.name
    text = data.decode(found, "replace")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if any(mark in text for mark in "\0\x1a\x1b"):
        text = _DEBRIS.sub("", text)
    # Macs store an accent apart from its letter.
    text = unicodedata.normalize("NFC", text)
    # Only UTF-7 can spell a lone surrogate.
    return storable(text) if found.lower() == "utf-7" else text


# Most files are all head, and so are decoded once, both to be recognized and to be read.
decode_head = lru_cache(maxsize=1)(decode)


def text_of(file: Path, source: Source) -> str:
    data = file.read_bytes()
    text = (decode_head if len(data) <= HEAD_BYTES else decode)(data, source.charset)
    if text is None:
        raise GistmillError("corrupt_file", f"{source.name} starts as text, but the rest is not.")
    return text
