"""Speech as it would be written, without its hesitations, false starts and padding."""

import re

from gistmill_engine.text.dictionary import listed_lemma
from gistmill_engine.text.hesitations import without_hesitations, without_stammers
from gistmill_shared.schemas.results import unwrapped

_TRANSCRIBERS_MARK = re.compile(r"<\w+/>|\[(?i:inaudible|crosstalk|laugh\w*)\]")
_FILLER = re.compile(r", (?:you know|I mean|like),(?= )|\b(I|we) (?=\1')")
_FALSE_START = re.compile(r"(?<!\S)([A-Za-z][a-z]{0,4}) (?=(?i:\1)[a-z])")
_SHORT_WORDS = frozenset(
    "a i am an as at be by do go he if in is it me my no of on or so to up us we".split()
)
_LONGEST_ACRONYMS = 12
# "A kind of box" and "do you know" are meant.
_PADDING = re.compile(
    r"(?<!\ba )(?<!\bthe )(?<!\bthis )(?<!\bthat )(?<!\bwhat )(?<!\bwhich )(?<!\bsome )"
    r"(?<!\bany )(?<!\bdo )(?<!\bif )(?<!\bas )(?<!\blet )(?<!\bonce )(?<!\bso )(?<!\bwhen )"
    r"\b(?:(?:sort|kind) of|sorta|kinda|you know|I mean|basically)\b,? ?"
    r"|, (?:okay|OK|yeah)(?=[,.])",
    re.IGNORECASE,
)
_OPENING = re.compile(
    r"^(?:(?:'?kay|well(?! done)|then|now|yeah|yep|so|and|but|(?:another|the other|one more) thing"
    r"(?: is| was)(?: that)?|I (?:think|guess|suppose|would say)(?: that(?= (?:we|i|you|the)\b))?)"
    r"[,.]? )+(?=\S+ \S+ \S)",
    re.IGNORECASE,
)
# The start of a word that never came: "th", "s", "w".
_STRAY = re.compile(r"(?<!\S)(?:[b-hj-z]|[tsw]h) |^[B-HJ-Z] (?=[A-Za-z]+ )")


def fluent(sentence: str) -> str:
    """Without the hesitations and repeats of speech, or the capitals of broadcast captions."""
    text = unwrapped(sentence).replace("’", "'")
    if sum(map(str.isupper, text)) > max(_LONGEST_ACRONYMS, 0.6 * len(text)):
        text = text.lower()
    text = re.sub(r"^\((.*[.?!])\)$|^\[[ x]\] ", r"\1", text)
    text = re.sub(r"(?<!\S)i(?=[ '])", "I", without_hesitations(_TRANSCRIBERS_MARK.sub("", text)))
    return without_stammers(_FALSE_START.sub(_unless_a_word, _FILLER.sub("", text)))


def _unless_a_word(start: re.Match[str]) -> str:
    word = start[1].lower()
    return start[0] if word in _SHORT_WORDS or (len(word) > 2 and listed_lemma(word)) else ""


def unpadded(text: str) -> str:
    """More is cut than `fluent` dares, so this is only for speech taken down word for word."""
    return fluent(_OPENING.sub("", _PADDING.sub("", _STRAY.sub("", text)))) or text


def capitalized(text: str) -> str:
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and "/" not in first else text
