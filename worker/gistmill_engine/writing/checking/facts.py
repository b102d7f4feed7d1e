"""The names and numbers in a sentence, and which of them a text does not have."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from gistmill_engine.text.dictionary import listed_lemma, may_be_a_name
from gistmill_engine.text.stop_words import stop_words

_UNITS = """
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen
""".split()
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
_VALUES = {
    **{word: value for value, word in enumerate(_UNITS)},
    **{word: value for value, word in enumerate(_ORDINALS, 1)},
    **{word: 10 * value for value, word in enumerate(_TENS, 2)},
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES["trillion"] = 10**12
_SUFFIXES = {"k": 10**3, "m": 10**6, "bn": 10**9, "b": 10**9}
# More often a pronoun or a turn of phrase than a count.
_HARDLY_NUMBERS = ("one", "first", "second")

_SCALE = "|".join(_SCALES)
_DIGITS = r"\d{1,30}(?:,\d{3}){0,9}(?:\.\d{1,30})?"
_COMPOUND = f"(?:{'|'.join(_TENS)})[- ](?:{'|'.join(_UNITS[1:10] + _ORDINALS)})"
_HUNDREDS = f"(?:{'|'.join(_UNITS[1:10])}) hundred (?:and )?"
_NUMBER = re.compile(
    rf"(?:(?P<digits>{_DIGITS})(?P<suffix>(?:{'|'.join(_SUFFIXES)})\b)?"
    rf"|\b(?P<words>(?:{_HUNDREDS})?(?:{_COMPOUND}|{'|'.join(_VALUES)}))\b"
    rf"|\b(?=(?:{_SCALE})\b))"
    rf"(?P<scales>(?:[\s-]?(?:{_SCALE})\b){{0,3}})",
    re.IGNORECASE | re.ASCII,
)
# An initialism with its stops, or a run of letters with their accents.
_WORD = re.compile(r"(?:[A-Za-z]\.){2,}|(?:[^\W\d_][\u0300-\u036f]*)+")
# Four words or more, such as the name of a law. A model makes these up from words of the text.
_TITLE = re.compile(r"\b(?!(?:The|A|An|In|On) )[A-Z][a-z]+(?: (?:of |for )?[A-Z][a-z]+){3,}")
_SPEECH_OPENS = re.compile(r"""(?:^\W*|[:.!?]\s+\W*|\s["'“‘])$""")
# Each sign, and the other ways in which a text may name its currency.
_CURRENCIES = {"$": "dollar|usd", "£": "pound|gbp|sterling", "€": "euro|eur", "¥": "yen|yuan"}
_TITLES = frozenset(["mr", "mrs", "ms", "dr"])


class Facts:
    """What a text names and counts, however it is spelled: 2,000 is also two thousand."""

    def __init__(self, text: str) -> None:
        self._text = text

    def lacks(self, sentence: str) -> list[str]:
        """The sentence's names and numbers that the text does not have, as they are written."""
        spans = [found.span() for found in _names(sentence) if not self._has_word(found[0])]
        spans += [
            found.span()
            for found in _NUMBER.finditer(sentence)
            if found[0].lower() not in _HARDLY_NUMBERS and self.numbers.isdisjoint(_values(found))
        ]
        spans += [found.span() for found in _TITLE.finditer(sentence) if self._is_made_up(found[0])]
        spans += [
            (at, at + 1)
            for at, sign in enumerate(sentence)
            if sign in _CURRENCIES and not self._has_currency(sign)
        ]
        joined: list[tuple[int, int]] = []
        for start, end in sorted(spans):
            if joined and sentence[joined[-1][1] : start] in ("", " ", "-"):
                start, last = joined.pop()
                end = max(end, last)
            joined.append((start, end))
        return list(dict.fromkeys(sentence[start:end] for start, end in joined))

    def _is_made_up(self, title: str) -> bool:
        """Whether its words are all ordinary, and the text never has them together."""
        words = title.lower().split()
        is_ordinary = all(map(listed_lemma, words))
        return is_ordinary and not re.search(r"\W+".join(words), self._text, re.IGNORECASE)

    def _has_currency(self, sign: str) -> bool:
        return sign in self._text or any(map(self._has_word, _CURRENCIES[sign].split("|")))

    def _has_word(self, word: str) -> bool:
        bare = plain(word)
        return not self._words.isdisjoint((bare, bare + "s", bare.removesuffix("s")))

    @cached_property
    def _words(self) -> set[str]:
        return set(map(plain, set(_WORD.findall(self._text))))

    @cached_property
    def numbers(self) -> set[Decimal]:
        return {value for found in _NUMBER.finditer(self._text) for value in _values(found)}


def _names(sentence: str) -> Iterator[re.Match[str]]:
    for found in _WORD.finditer(sentence):
        word, lower = found[0], found[0].lower()
        is_glued = sentence[: found.start()][-1:].isdigit()
        if is_glued or lower in _TITLES or lower in _VALUES:
            continue
        if lower in stop_words("en") and not (word.isupper() and len(word) > 1) and word != "May":
            continue
        if lower.endswith("s") and lower[:-1] in _SCALES:
            is_name = True
        elif word.islower():
            # T5 writes some names in lower case, and any model can garble one.
            is_name = not listed_lemma(lower) and sentence[: found.start()][-1:] not in ("'", "’")
        elif word.istitle() and _SPEECH_OPENS.search(sentence, 0, found.start()):
            is_name = may_be_a_name(word)
        else:
            is_name = True
        if is_name:
            yield found


def _values(found: re.Match[str]) -> set[Decimal]:
    """Two for the likes of 20m, which is a length or a sum."""
    if found["digits"]:
        value = Decimal(found["digits"].replace(",", ""))
    else:
        value = Decimal(0)
        for word in re.split("[- ]", (found["words"] or "one").lower()):
            value = value * 100 if word == "hundred" else value + _VALUES.get(word, 0)
    for scale in re.findall(_SCALE, found["scales"].lower()):
        value *= _SCALES[scale]
    return {value, value * _SUFFIXES.get((found["suffix"] or "").lower(), 1)}


def plain(word: str) -> str:
    """Without case, stops or accents."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word.casefold())))
