"""WhatsApp's text export, as Android and iPhone write it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.chat_stamps import STAMP
from gistmill_shared.schemas.documents import Block, BlockKind, Document, Part

_LINE = lazy(r"[^\s\u200e](?:.*[^\s\u200e])?")
# What the program writes in a message's place. An iPhone opens each with a mark of direction.
_NOTICE = lazy(
    r"""\u200e | .*\.\w{3,4}[ ]•[ ] | location:[ ]http
    | <[^<>\n]+>\s*$ | \S+\.\w{3,4}[ ]\([\w ]+\)\s*$ | null\s*$
    | (?:this[ ]message[ ]was[ ]deleted|you[ ]deleted[ ]this[ ]message|missed[ ]\w+[ ]call
      |(?:image|video|audio|sticker|gif|document)[ ]omitted)\.?\s*$
    | messages[ ]and[ ]calls[ ]are[ ]end-to-end""",
    re.IGNORECASE | re.VERBOSE,
)
# What it adds after the words, in any language: that they were edited, or came with a picture.
_ADDED = lazy(r" (?:\u200e?<\w+[ :][^<>]{4,}>|\u200e\w+(?: \w+){1,2})$")
_AFTERNOON = ("p", "م", "nachm", "下午", "中午", "晚上", "傍晚", "午後", "오후")
# Where the year, the month and the day stand.
_DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = (2, 1, 0), (2, 0, 1), (0, 1, 2)


def read_chat(text: str, name: str, format: str) -> Document:
    """Each line of a message is a block. Its time and its sender lie between blocks."""
    stamps = list(STAMP.finditer(text))
    ends = [*(stamp.start() for stamp in stamps[1:]), len(text)]
    blocks, parts = [], []
    for stamp, end, sent_at in zip(stamps, ends, _times(stamps), strict=True):
        sender = (stamp["sender"] or "").strip("~\u200e\u202a\u202c\u202f\xa0 ") or None
        parts.append(Part(stamp.start(), sent_at))
        for line in _LINE.finditer(text, stamp.end(), end):
            said = _ADDED.sub("", line[0])
            marked = text[max(line.start() - 1, stamp.end()) : line.start()] + said
            is_said = sender and said and not _NOTICE.match(marked[:300])
            kind: BlockKind = "paragraph" if is_said else "aside"
            blocks.append(Block(line.start(), line.start() + len(said or line[0]), kind, sender))
    return Document(name=name, format=format, read_by="text", text=text, blocks=blocks, parts=parts)


def _times(stamps: Sequence[re.Match[str]]) -> list[str]:
    """The order of day and month is the one under which the chat runs forward without leaps."""
    first = stamps[0]["date"] or stamps[0]["last_date"]
    orders = [_DAY_FIRST] if "." in first else [_DAY_FIRST, _MONTH_FIRST]
    readings = []
    for order in [_YEAR_FIRST] if first[:4].isdecimal() else orders:
        # A date with no year stays as it is written.
        with suppress(ValueError, IndexError):
            readings.append([_time(stamp, order) for stamp in stamps])
    readings.sort(key=_travel)
    if not readings or (readings[0] != readings[-1] and _is_close(*map(_travel, readings))):
        return [stamp["stamp"] for stamp in stamps]
    return [time.isoformat() for time in readings[0]]


def _travel(times: Sequence[datetime]) -> timedelta:
    return sum((abs(b - a) for a, b in pairwise(times)), timedelta())


def _is_close(shorter: timedelta, longer: timedelta) -> bool:
    return longer <= 3 * shorter


def _time(stamp: re.Match[str], order: tuple[int, int, int]) -> datetime:
    numbers = [int(number) for number in re.findall(r"\d+", stamp["date"] or stamp["last_date"])]
    year, month, day = (numbers[place] for place in order)
    hour = int(stamp["hour"])
    if half := stamp["early"] or stamp["late"]:
        hour = hour % 12 + 12 * half.lower().startswith(_AFTERNOON)
    year += 2000 if year < 100 else 0
    # The export has the phone's own time, and does not say its zone.
    return datetime(year, month, day, hour, int(stamp["minute"]), int(stamp["second"] or 0))  # noqa: DTZ001
