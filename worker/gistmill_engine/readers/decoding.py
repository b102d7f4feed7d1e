"""Turning the bytes of a text file into text."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

import chardet
import webencodings

from gistmill_engine.context import Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import storable

# What terminals and fixed-width exports leave behind: colour codes, padding, an end-of-file mark.
_COLOUR = r"\x1b\[[\d;]*[mK]"
_DEBRIS = re.compile(rf"{_COLOUR}|[\0\x1a]")


def _charset_of(data: bytes) -> str | None:
    return chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]


# A short file is decoded whole to tell its format, and again to be read.
_charset_of_short, _SHORT_BYTES = lru_cache(maxsize=1)(_charset_of), 65_536


def decode(data: bytes, declared: str | None = None) -> str | None:
    """The text, with plain line ends, or None if the bytes are not text.

    `declared` is a web server's word for the character set, and is read as browsers read it.
    """
    plain = re.sub(_COLOUR.encode(), b"", data) if b"\x1b" in data else data
    found = (_charset_of_short if len(plain) <= _SHORT_BYTES else _charset_of)(plain)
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


def text_of(file: Path, source: Source) -> str:
    text = decode(file.read_bytes(), source.charset)
    if text is None:
        raise GistmillError("corrupt_file", f"{source.name} starts as text, but the rest is not.")
    return text
