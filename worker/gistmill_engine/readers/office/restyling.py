"""Showing anydoc the title and the hidden and raised text of RTF and DOC files.

It reports only whether a run is bold, italic or struck. So before it reads a file, hidden and
deleted text is restyled as struck, and raised text as italic, which nothing else then is.
"""

import re
import struct
from collections.abc import Callable, Iterator
from io import BytesIO
from struct import unpack_from
from typing import NamedTuple

from gistmill_engine.readers.formulas import linear_field
from gistmill_engine.readers.runs import BRACKETS, marked, settled

_RTF_NEEDS_IT = re.compile(rb"\\(?:v|deleted|super|sub|up)(?![a-z0])")
_RTF_WORD = re.compile(rb"\\(?:\\|(v|deleted|i|super|sub|nosupersub|up)(?![a-z])(\d*) ?)")
_RTF_BINARY = re.compile(rb"\\bin(\d{1,10}) ")
_RTF_FORMULA = re.compile(
    rb"\{\\field\s*\{\\\*\\fldinst ?\{?(?:\\\w+ ?)*\s*(EQ [^{}]*)\}{1,2}"
    rb"\s*\{\\fldrslt ?(?:\{\})?\}\}"
)
_RTF_TITLE = re.compile(rb"(\{\\s\d+)(?=\D[^{};]{0,2000} Title;\})")
_LOWERED = BRACKETS["lowered"][0]
_RTF_LOWERED = b"{\\uc1\\u%d?}" % ord(_LOWERED)
_SIGNED = re.compile(marked(_LOWERED, "raised") + marked("(.{0,99}?)", "raised"))
# In half points. Less only aligns the text.
_LEAST_RISE = 4

# The level of heading that the title is given, which is the last that anydoc has.
TITLE_LEVEL = 6

# A DOC file's character properties, and its number for the title's style.
_DELETED, _ITALIC, _STRUCK, _OUTLINED, _HIDDEN = 0x800, 0x836, 0x837, 0x838, 0x83C
_SHIFTED, _DOUBLY_STRUCK = 0x2A48, 0x2A53
_TITLE = 62
_DOC_FORMULA = re.compile(rb"\x13\0((?: \0)?E\0Q\0 \0(?:..){1,300}?)\x15\0", re.DOTALL)
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_PAGE_BYTES = 512


class Restyled(NamedTuple):
    data: bytes
    italic_is_raised: bool


def _restyled_rtf(data: bytes) -> Restyled:
    data = _RTF_TITLE.sub(rb"\1\\outlinelevel%d" % (TITLE_LEVEL - 1), data, count=1)
    if b"EQ " in data:
        data = _RTF_FORMULA.sub(_rtf_formula, data)
    if not _RTF_NEEDS_IT.search(data):
        return Restyled(data, False)
    return Restyled(_RTF_WORD.sub(_restyled_word, b"".join(_without_binary(data))), True)


def with_lowered(text: str) -> str:
    """Lowered text is restyled as raised too, after a sign that tells it apart."""
    if _LOWERED not in text:
        return text
    return _SIGNED.sub(lambda found: marked(found[1].replace(_LOWERED, ""), "lowered"), text)


def _rtf_formula(field: re.Match[bytes]) -> bytes:
    shown = settled(" " + linear_field(field[1].decode("latin-1").replace("\\\\", "\\")))
    return b"{%s}" % shown[1:].encode("latin-1")


def _without_binary(data: bytes) -> Iterator[bytes]:
    """A picture's bytes may look like control words, and must keep their stated length."""
    at = 0
    while found := _RTF_BINARY.search(data, at):
        yield data[at : found.start()]
        at = found.end() + int(found[1])
    yield data[at:]


def _restyled_word(found: re.Match[bytes]) -> bytes:
    word, is_off = found[1], found[2] == b"0"
    if not word:
        return found[0]
    if word == b"i" or (word == b"up" and not is_off and int(found[2][:3] or 6) < _LEAST_RISE):
        return b"\\outl0 "
    if word in (b"v", b"deleted"):
        return b"\\strike0 " if is_off else b"\\strike "
    if is_off or word == b"nosupersub":
        return b"\\i0 "
    return b"\\i " + _RTF_LOWERED if word == b"sub" else b"\\i "


def _restyled_doc(data: bytes) -> Restyled:
    """Each thing is changed in place, for one of the same size."""
    from olefile import OleFileIO

    file = BytesIO(data)
    try:
        with OleFileIO(file, write_mode=True) as compound:
            streams = [compound.openstream("WordDocument").read()]
            names = ["WordDocument", "1Table" if streams[0][11] & 2 else "0Table"]
            streams.append(compound.openstream(names[1]).read())
            word, table = map(bytearray, streams)
            for start, size in _runs(word, table):
                _restyle(word, start, start + size)
            for start, size in _styles(word, table):
                _restyle(table, start, start + size)
            changed = [_DOC_FORMULA.sub(_doc_formula, bytes(word)), bytes(table)]
            for name, old, new in zip(names, streams, changed, strict=True):
                if new != old:
                    compound.write_stream(name, new)
            return Restyled(file.getvalue(), True)
    except (OSError, ValueError, IndexError, struct.error):
        # Whether it is locked or damaged, and how badly, is for anydoc to say.
        return Restyled(data, False)


def _doc_formula(field: re.Match[bytes]) -> bytes:
    shown = settled(linear_field(field[1].decode("utf-16-le", "replace")))
    # Soft hyphens are dropped later.
    padded = shown.encode("utf-16-le") + b"\xad\0" * len(field[0])
    return padded[: len(field[0])] if shown else field[0]


def _runs(word: bytearray, table: bytearray) -> Iterator[tuple[int, int]]:
    """Where each run's properties are, and their size: "ChpxFkp" in Microsoft's MS-DOC."""
    start, size = unpack_from("<II", word, 0xFA)
    count = max(size - 4, 0) // 8
    for number in set(unpack_from(f"<{count}I", table, start + 4 * count + 4)):
        page = number % 2**22 * _PAGE_BYTES
        runs = word[page + _PAGE_BYTES - 1]
        for offset in set(word[page + 4 * runs + 4 : page + 5 * runs + 4]) - {0}:
            yield page + 2 * offset + 1, word[page + 2 * offset]


def _styles(word: bytearray, table: bytearray) -> Iterator[tuple[int, int]]:
    """The same for each style ("STSH"). Makes the title a heading."""
    at, size = unpack_from("<II", word, 0xA2)
    header, count, base = unpack_from("<3H", table, at) if size else (0, 0, 0)
    at += 2 + header
    for _ in range(count):
        size, kind = unpack_from("<H2xB", table, at)
        if size and kind % 16 in (1, 2):
            if unpack_from("<H", table, at + 2)[0] % 2**12 == _TITLE:
                table[at + 2] = TITLE_LEVEL
            name = at + 2 + base
            part = name + 4 + 2 * unpack_from("<H", table, name)[0]
            if kind % 16 == 1:
                part += 2 + (unpack_from("<H", table, part)[0] + 1) // 2 * 2
            yield part + 2, unpack_from("<H", table, part)[0]
        at += 2 + size


def _restyle(stream: bytearray, at: int, end: int) -> None:
    while at + 2 < end:
        code, value = unpack_from("<HB", stream, at)
        if code == _ITALIC:
            stream[at : at + 2] = _OUTLINED.to_bytes(2, "little")
        elif code == _SHIFTED:
            stream[at : at + 3] = _ITALIC.to_bytes(2, "little") + bytes([value == 1])
        elif code in (_DELETED, _HIDDEN, _DOUBLY_STRUCK) and (value or code == _HIDDEN):
            stream[at : at + 2] = _STRUCK.to_bytes(2, "little")
        at += 2 + (_OPERAND_BYTES[code >> 13] or 1 + value)


RESTYLERS: dict[str, Callable[[bytes], Restyled]] = {"rtf": _restyled_rtf, "doc": _restyled_doc}
