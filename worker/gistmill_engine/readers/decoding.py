"""Turning the bytes of a text file into text."""

import codecs
import re
import unicodedata
from pathlib import Path

from gistmill_engine.context import Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import storable

# What terminals and fixed-width exports leave behind: colour codes, padding, an end-of-file mark.
_COLOUR = r"\x1b\[[\d;]*[mK]"
_DEBRIS = re.compile(rf"{_COLOUR}|[\0\x1a]")
_CONTROLS_AS_NUL = bytes(
    0 if code < 32 and code not in b"\t\n\f\r" else code for code in range(256)
)
# How much of a file is looked at to tell its format.
HEAD_BYTES = 65_536


def decode(data: bytes, declared: str | None = None) -> str | None:
    """The text, with plain line ends, or None if the bytes are not text.

    `declared` is a web server's word for the character set, and is read as browsers read it.
    """
    text = _as_utf8(data) or _as_detected(data, declared)
    if text is None:
        return None
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    # Macs store an accent apart from its letter.
    return unicodedata.normalize("NFC", text)


def _as_utf8(data: bytes) -> str | None:
    """Nearly all text is, and the detector takes longer than reading it does."""
    try:
        # The start of a file may end inside a character.
        text = codecs.getincrementaldecoder("utf-8-sig")().decode(data, len(data) != HEAD_BYTES)
    except UnicodeDecodeError:
        return None
    # Control characters are valid too, and a sign of another encoding or of no text at all.
    return None if b"\0" in data.translate(_CONTROLS_AS_NUL) else text


def _as_detected(data: bytes, declared: str | None) -> str | None:
    import chardet
    import webencodings

    plain = re.sub(_COLOUR.encode(), b"", data)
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
    return storable(_DEBRIS.sub("", data.decode(found, "replace")))


def text_of(file: Path, source: Source) -> str:
    text = decode(file.read_bytes(), source.charset)
    if text is None:
        raise GistmillError("corrupt_file", f"{source.name} starts as text, but the rest is not.")
    return text
