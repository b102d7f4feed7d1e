"""Word 97 files, restyled by their runs' and styles' properties."""

import re
from collections.abc import Iterator
from struct import unpack_from

from gistmill_engine.readers.formulas import linear_field
from gistmill_engine.readers.office.restyling import TITLE_LEVEL, Restyled, with_streams_changed
from gistmill_engine.readers.runs import settled

# Properties of characters, and the number of the title's style.
_DELETED, _ITALIC, _STRUCK, _OUTLINED, _HIDDEN = 0x800, 0x836, 0x837, 0x838, 0x83C
_SHIFTED, _DOUBLY_STRUCK = 0x2A48, 0x2A53
_TITLE = 62
_FORMULA = re.compile(rb"\x13\0((?: \0)?E\0Q\0 \0(?:..){1,300}?)\x15\0", re.DOTALL)
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_PAGE_BYTES = 512


def restyled(data: bytes) -> Restyled:
    changed = with_streams_changed(data, ("WordDocument", "0Table", "1Table"), _change)
    return Restyled(changed, True) if changed else Restyled(data)


def _change(word: bytearray, *tables: bytearray) -> None:
    table = tables[bool(word[11] & 2)]
    for start, size in _runs(word, table):
        _restyle(word, start, start + size)
    for start, size in _styles(word, table):
        _restyle(table, start, start + size)
    word[:] = _FORMULA.sub(_formula, bytes(word))


def _formula(field: re.Match[bytes]) -> bytes:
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
