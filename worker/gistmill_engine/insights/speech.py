"""Speech as it would be written, without its hesitations, false starts and padding."""

import re
from collections.abc import Sequence
from statistics import fmean

from gistmill_engine.text.dictionary import listed_lemma
from gistmill_shared.schemas.results import unwrapped

_HESITATION = re.compile(
    r"(?:, )?(?<![\w-])(?:[Uu]+[hm]+|[Ee]rm?|[Ee]hm?|Em(?=,)|[Hh]m+|[Mm]h?m+)(?![\w-]),?"
    # A transcriber's marks, and a word that was broken off.
    r"|<\w+/>|\[(?i:inaudible|crosstalk|laugh\w*)\]|(?<!\S)\w+- (?!and |or |to )"
)
_FILLER = re.compile(r", (?:you know|I mean|like),(?= )|\b(I|we) (?=\1')")
_FALSE_START = re.compile(r"(?<!\S)([A-Za-z][a-z]{0,4}) (?=(?i:\1)[a-z])")
_SHORT_WORDS = frozenset(
    "a i am an as at be by do go he if in is it me my no of on or so to up us we".split()
)
_STAMMER = re.compile(r"(?i)\b((?:[a-z']++ ){0,2}[a-z']++)(?:(?:[,-]| -)? \1\b(?!['-]))+")
_SAID_TWICE = frozenset({"that", "had", "very"})
# More than this share of a sample of sentences hesitate in such speech.
_SAMPLE, _HESITANT = 200, 0.03
_LONGEST_SENTENCE, _LONGEST_ACRONYMS = 600, 12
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
    text = re.sub(r"(?<!\S)i(?=[ '])", "I", unwrapped(_HESITATION.sub("", text)))
    text = _FALSE_START.sub(_unless_a_word, _FILLER.sub("", text))
    if len(text) <= _LONGEST_SENTENCE:
        text = _STAMMER.sub(lambda said: said[0] if said[1] in _SAID_TWICE else said[1], text)
    return text


def _unless_a_word(start: re.Match[str]) -> str:
    word = start[1].lower()
    return start[0] if word in _SHORT_WORDS or (len(word) > 2 and listed_lemma(word)) else ""


def is_verbatim(sentences: Sequence[str]) -> bool:
    """Whether these are English speech, taken down word for word."""
    sample = sentences[:: len(sentences) // _SAMPLE + 1]
    return fmean(bool(_HESITATION.search(each)) for each in sample) > _HESITANT


def unpadded(text: str) -> str:
    """More is cut than `fluent` dares, so this is only for speech taken down word for word."""
    return fluent(_OPENING.sub("", _PADDING.sub("", _STRAY.sub("", text)))) or text


def capitalized(text: str) -> str:
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and "/" not in first else text
