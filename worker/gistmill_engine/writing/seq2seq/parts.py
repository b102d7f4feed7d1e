"""Cutting a text into parts that fit the model's window, at its strongest seams."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from enum import IntEnum
from itertools import accumulate
from typing import NamedTuple

# How far from an even share a part may be, for the sake of ending at a better seam.
_SLACK = 0.25


class Seam(IntEnum):
    """What a line is the first of."""

    NOTHING = 0
    SENTENCE = 1
    PARAGRAPH = 2
    SECTION = 3
    SOURCE = 4


class Tokenized(NamedTuple):
    """A sentence, with the model's tokens for it."""

    text: str
    tokens: list[str]
    seam: Seam


def size_of(lines: Sequence[Tokenized]) -> int:
    return sum(len(line.tokens) for line in lines)


def cut(lines: Sequence[Tokenized], wanted: int, room: int) -> list[list[Tokenized]]:
    """All the lines in order, as `wanted` even parts, or more if those would not fit `room`."""
    lines = [piece for line in lines for piece in _within(line, room)]
    ends = [0, *accumulate(len(line.tokens) for line in lines)]
    parts: list[list[Tokenized]] = []
    start = 0
    while start < len(lines):
        rest = ends[-1] - ends[start]
        count = max(wanted - len(parts), math.ceil(rest / room))
        share, shortest = rest / count, rest - (count - 1) * room
        merits = []
        for end in range(start + 1, bisect_right(ends, ends[start] + room)):
            size = ends[end] - ends[start]
            is_near = abs(size - share) <= _SLACK * share
            seam = lines[end].seam if is_near and end < len(lines) else Seam.NOTHING
            merits.append((size >= shortest, seam, -abs(size - share), end))
        end = max(merits)[-1]
        parts.append(lines[start:end])
        start = end
    return parts


def _within(line: Tokenized, room: int) -> list[Tokenized]:
    """Only a sentence that is longer than the window is cut inside. Its text stays in one piece."""
    rest = range(room, len(line.tokens), room)
    first = line._replace(tokens=line.tokens[:room])
    return [first, *(Tokenized("", line.tokens[at : at + room], Seam.NOTHING) for at in rest)]
