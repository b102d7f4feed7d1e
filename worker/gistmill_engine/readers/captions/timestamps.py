"""Transcripts that give each turn only a start time, as Teams, Otter and YouTube's page do."""

import re
from itertools import pairwise

from gistmill_engine.patterns import lazy

STAMP = lazy(
    r"^ *(?:(?P<speaker>[^\W\d][^\n\t:<>]{0,50}?)(?: {2,8}|\t))?"
    r"(?P<time>(?:\d{1,2}:)?\d{1,2}:\d\d) *$",
    re.MULTILINE,
)
# Slower than most people speak. A turn ends after this, or else when the next one starts.
_SECONDS_A_CHARACTER = 0.1


def seconds_of(time: str) -> float:
    seconds = 0.0
    for part in time.replace(",", ".").split(":"):
        seconds = 60 * seconds + float(part)
    return round(1000 * seconds) / 1000


def is_stamped(text: str) -> bool:
    """Its times rise from near zero, where those of a timetable start at some hour of the day."""
    first = STAMP.search(text, 0, 200)
    if not first or seconds_of(first["time"]) > 240:
        return False
    _, *fields = STAMP.split(text)
    times = [seconds_of(time) for time in fields[1::3]]
    # A list of a video's chapters has nothing under its times.
    spoken = sum(bool(said.strip()) for said in fields[2::3])
    return spoken > max(2, 0.8 * len(times)) and all(a <= b for a, b in pairwise(times))


def timed_turns(text: str) -> list[tuple[float, float, str]]:
    """Each turn's start, likely end and speech, with its speaker marked as in WebVTT."""
    _, *fields = STAMP.split(text)
    starts = [seconds_of(time) for time in fields[1::3]]
    turns = []
    for speaker, start, following, said in zip(
        fields[::3], starts, [*starts[1:], float("inf")], fields[2::3], strict=False
    ):
        end = min(following, start + _SECONDS_A_CHARACTER * len(said.strip()))
        speech = said.strip().replace("<", "&lt;")
        turns.append((start, end, f"<v {speaker}>{speech}" if speaker else speech))
    return turns
