"""PowerPoint 97 files, whose raised figures are changed for letters that the file does not use."""

from collections.abc import Iterator
from functools import partial
from struct import unpack_from
from typing import NamedTuple

from gistmill_engine.readers.office.restyling import Restyled, with_streams_changed
from gistmill_engine.readers.runs import marked

# Kinds of record, in Microsoft's MS-PPT.
_KINDS = _SLIDE, _SHOW, _WIDE_TEXT, _STYLES, _NARROW_TEXT = 1006, 1017, 4000, 4001, 4008
_FIGURES = "0123456789-+,"
# Soft hyphens are dropped later.
_GONE = 0xAD
# The optional fields of a paragraph's and of a run's style, in order: their mask, and their size.
_PARAGRAPH_FIELDS = (
    *((0xF, 2), (0x80, 2), (0x10, 2), (0x40, 2), (0x20, 4), (0x800, 2), (0x1000, 2), (0x2000, 2)),
    *((0x4000, 2), (0x100, 2), (0x400, 2), (0x8000, 2)),
)
_TABS, _AFTER_TABS = 0x100000, ((0x10000, 2), (0xE0000, 2), (0x200000, 2))
_RUN_FIELDS = (
    (0xFFFF, 2),
    (0x10000, 2),
    (0x200000, 2),
    (0x400000, 2),
    (0x800000, 2),
    (0x20000, 2),
    (0x40000, 4),
)
_STRUCK, _SHIFTED, _HIDDEN = 0x100, 0x80000, 4


class _Record(NamedTuple):
    kind: int
    start: int
    end: int


def restyled(data: bytes) -> Restyled:
    marks: dict[int, str] = {}
    changed = with_streams_changed(data, ["PowerPoint Document"], partial(_change, marks))
    return (
        Restyled(changed, False, lambda text: text.translate(marks)) if changed else Restyled(data)
    )


def _change(marks: dict[int, str], stream: bytearray) -> None:
    records = list(_records(stream))
    texts = [record for record in records if record.kind in (_WIDE_TEXT, _NARROW_TEXT)]
    free = set(range(0xC0, 0x100)).difference(*(stream[start:end] for _, start, end in texts))
    stand_ins = dict(zip(_FIGURES.encode(), sorted(free), strict=False))
    marks |= {letter: marked(chr(figure), "raised") for figure, letter in stand_ins.items()}
    text, slide_end, hidden_until = None, 0, 0
    for record in records:
        if record.kind == _SLIDE:
            slide_end = record.end
        elif record.kind == _SHOW and stream[record.start + 10] & _HIDDEN:
            hidden_until = slide_end
        elif record.kind in (_WIDE_TEXT, _NARROW_TEXT):
            text = record
            if record.end <= hidden_until:
                _replace(stream, text, range(text.end - text.start), None)
        elif record.kind == _STYLES and text:
            for run, is_struck in _marked_runs(
                stream, record, (text.end - text.start) // _width(text)
            ):
                _replace(stream, text, run, None if is_struck else stand_ins)
            text = None


def _records(stream: bytearray) -> Iterator[_Record]:
    at = 0
    while at + 8 <= len(stream):
        version, kind, size = unpack_from("<HHI", stream, at)
        if kind in _KINDS:
            yield _Record(kind, at + 8, min(at + 8 + size, len(stream)))
        is_container = version % 16 == 15
        at += 8 if is_container else 8 + size


def _marked_runs(stream: bytearray, styles: _Record, length: int) -> Iterator[tuple[range, bool]]:
    """Each run that is raised or struck, and whether it is struck."""
    at, covered = styles.start, 0
    while covered <= length and at < styles.end:
        count, mask = unpack_from("<I2xI", stream, at)
        at, covered = at + 10 + _size(mask, _PARAGRAPH_FIELDS), covered + count
        at += 2 + 4 * unpack_from("<H", stream, at)[0] if mask & _TABS else 0
        at += _size(mask, _AFTER_TABS)
    covered = 0
    while covered < length and at + 8 <= styles.end:
        count, mask = unpack_from("<II", stream, at)
        is_struck = bool(mask & _STRUCK and unpack_from("<H", stream, at + 8)[0] & _STRUCK)
        at += 8 + _size(mask, _RUN_FIELDS)
        if is_struck or (mask & _SHIFTED and unpack_from("<h", stream, at)[0] > 0):
            yield range(covered, min(covered + count, length)), is_struck
        at, covered = at + 2 * bool(mask & _SHIFTED), covered + count


def _replace(
    stream: bytearray, text: _Record, run: range, stand_ins: dict[int, int] | None
) -> None:
    """With no `stand_ins`, the run goes."""
    width = _width(text)
    for at in range(
        text.start + width * run.start,
        min(text.start + width * run.stop, text.end - width + 1),
        width,
    ):
        code = int.from_bytes(stream[at : at + width], "little")
        changed = (
            _GONE if stand_ins is None and code != ord("\r") else (stand_ins or {}).get(code, code)
        )
        stream[at : at + width] = changed.to_bytes(width, "little")


def _size(mask: int, fields: tuple[tuple[int, int], ...]) -> int:
    return sum(size for bits, size in fields if mask & bits)


def _width(text: _Record) -> int:
    return 2 if text.kind == _WIDE_TEXT else 1
