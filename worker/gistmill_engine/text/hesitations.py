"""The "uh"s, broken-off words and stammers of English speech that was taken down word for word."""

import re
from collections.abc import Sequence

from gistmill_engine.patterns import lazy
from gistmill_shared.schemas.results import unwrapped

# A text with none of these words is not searched.
HESITATIONS = frozenset({"uh", "uhm", "um", "eh", "ehm", "er", "erm"})

_NUMBER = (
    r"(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty)"
)
_SOUND = r"(?<![\w-])(?:[Uu]+[hm]+|[Ee]rm?|[Ee]hm?|Em(?=,)|[Hh]m+|[Mm]h?m+)(?![\w-])"
_HESITATION = lazy(
    rf", {_SOUND},|{_SOUND},?"
    # A word that was broken off.
    r"|(?<!\S)[^\W\d]+- (?!and |or |to )"
)
_UNIT_BEFORE = lazy(rf"(?i)(?:\d|\b{_NUMBER}) $")
_STAMMER = lazy(r"(?i)\b((?:[a-z']++ ){0,2}[a-z']++)(?:(?:[,-]| -)? \1\b(?!['-]))+")
# "Twenty twenty" is a year, and "B B C" is spelt out.
_MEANT_TWICE = lazy(rf"(?i:that|had|very|(?:{_NUMBER} ?)+)|[B-HJ-Z]")
_LEFT_OVER = lazy(r"^(?:[-,.]+(?: |$))+|,? (?=[,.?!](?: |$))")
# More than this share of a sample of sentences hesitate in such speech.
_SAMPLE, _HESITANT = 200, 0.03
_LONGEST_SENTENCE = 1000


def is_verbatim(sentences: Sequence[str]) -> bool:
    sample = sentences[:: len(sentences) // _SAMPLE + 1]
    hesitant = sum(_HESITATION.sub(_unless_a_unit, each) != each for each in sample)
    return hesitant > _HESITANT * len(sample)


def without_hesitations(line: str) -> str:
    return unwrapped(_HESITATION.sub(_unless_a_unit, line))


def without_stammers(line: str) -> str:
    """A stammer can hide another, as in "of the of the the"."""
    while len(line) <= _LONGEST_SENTENCE and (less := _STAMMER.sub(_once, line)) != line:
        line = less
    return line


def as_reported(sentence: str) -> str:
    """As a reporter would quote it: every word that was meant, in its order."""
    said = unwrapped(sentence)
    line = without_stammers(without_hesitations(said))
    if line == said or not (line := _LEFT_OVER.sub("", line)):
        return said
    return line[0].upper() + line[1:] if said[0].isupper() else line


def _once(repeated: re.Match[str]) -> str:
    return repeated[0] if _MEANT_TWICE.fullmatch(repeated[1]) else repeated[1]


def _unless_a_unit(sound: re.Match[str]) -> str:
    """After a number, "mm" is millimetres, and "um" after a figure is micrometres."""
    before = sound.string[max(sound.start() - 12, 0) : sound.start()]
    word = sound[0].rstrip(",")
    is_unit = (word == "mm" and _UNIT_BEFORE.search(before)) or (
        word == "um" and before[-2:-1].isdigit()
    )
    return sound[0] if is_unit else ""
