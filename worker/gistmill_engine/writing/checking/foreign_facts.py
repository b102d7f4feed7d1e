"""The names and numbers that a text lacks, where it or the sentence is not in English."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property

import regex

from gistmill_engine.models.encoders import Encoder, Floats
from gistmill_engine.writing.checking.facts import Facts, plain

_NUMBER = re.compile(r"\d{1,30}(?:[.,'’]\d{1,30}|[ \u00a0\u202f]\d{3}(?!\d)){0,9}")
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_CAPITALIZED = regex.compile(r"(?<![\p{L}\p{M}])\p{Lu}\p{Ll}[\p{L}\p{M}]+")
_LATIN = regex.compile(r"\p{Latin}")
_OPENS = re.compile(r"""(?:^\W*|[:.!?]\s+\W*|["“„«¿¡]\s*)$""")
# From here up, languages count in different units: a billion is 100 crore, and 10 亿.
_LARGE = 10_000
# A source may spell these out, and only English words for numbers are known.
_SMALL = 12
_STEM, _LEAST_LIKENESS = 4, 0.7
_CAPITALIZE_NOUNS = ("de", "lb")
# The cosine of "Alemania" with "Germany" is near 1, and that of "Austria" is about 0.7.
_SAME_MEANING = 0.85
_MOST_VECTORS = 1000


class ForeignFacts:
    """`languages` are the text's, and `language` is that of the sentences to check."""

    def __init__(
        self, text: str, languages: Collection[str], language: str, encoder: Encoder | None
    ) -> None:
        self._text, self._languages, self._language = text, languages, language
        self._translator = encoder if set(languages) != {language} else None

    def lacks(self, sentence: str) -> list[str]:
        spans = [own.span() for own in _NUMBER.finditer(sentence) if not self._has_number(own[0])]
        spans += [own.span() for own in self._names(sentence) if not self._has_name(own[0])]
        return list(dict.fromkeys(sentence[start:end] for start, end in sorted(spans)))

    def _has_number(self, written: str) -> bool:
        values = _readings(written)
        if not values.isdisjoint(self._numbers):
            return True
        if "en" not in self._languages and any(value in range(_SMALL + 1) for value in values):
            return True
        return not self._large.isdisjoint(map(_digits, values))

    def _names(self, sentence: str) -> Iterator[regex.Match[str]]:
        """Words with a capital that are no ordinary words, in a script that the text uses."""
        for found in _CAPITALIZED.finditer(sentence):
            word, before = found[0], sentence[: found.start()]
            if bool(_LATIN.match(word)) != self._is_latin:
                continue
            # A capital that the language calls for is no sign of a name.
            if self._language in _CAPITALIZE_NOUNS:
                last = before.split()[-1:]
                is_name = bool(last and last[0].istitle() and last[0].isalpha())
                is_name = is_name and len(before.split()) > 1
            else:
                is_name = not _OPENS.search(before) or bool(
                    _CAPITALIZED.match(sentence, found.end() + 1)
                )
            if is_name and not _is_ordinary(word, self._language):
                yield found

    def _has_name(self, name: str) -> bool:
        """Or one much like it, since names are declined, and spelt otherwise in translation."""
        word = plain(name)
        alike = [own for own in self._words if own[:1] == word[:1]]
        has_stem = any(own[:_STEM] == word[:_STEM] for own in alike)
        if has_stem or get_close_matches(word, alike, 1, _LEAST_LIKENESS):
            return True
        # Each language has its own words for places, months and days.
        if not self._translator or not self._words:
            return False
        return bool((self._vectors @ self._translator.vectors([name])[0]).max() >= _SAME_MEANING)

    @cached_property
    def _vectors(self) -> Floats:
        """Of the text's words: first those with a capital, and then the commonest."""
        assert self._translator
        counts = Counter(_WORD.findall(self._text))
        words = sorted(counts, key=lambda word: (word.islower(), -counts[word]))
        return self._translator.vectors(words[:_MOST_VECTORS])

    @cached_property
    def _words(self) -> set[str]:
        return set(map(plain, set(_WORD.findall(self._text))))

    @cached_property
    def _is_latin(self) -> bool:
        return 2 * sum(bool(_LATIN.match(word)) for word in self._words) > len(self._words)

    @cached_property
    def _numbers(self) -> set[Decimal]:
        written = {value for own in _NUMBER.findall(self._text) for value in _readings(own)}
        return written | Facts(self._text).numbers

    @cached_property
    def _large(self) -> set[tuple[int, ...]]:
        is_translated = self._language not in self._languages
        # The words for large units are known only in English.
        least = _LARGE if "en" in self._languages or not is_translated else 0
        return {_digits(value) for value in self._numbers if value >= least}


def _readings(written: str) -> set[Decimal]:
    """1,500 is fifteen hundred in some languages, and one and a half in others."""
    *groups, last = re.split(r"\D", written)
    values = {Decimal(f"{''.join(groups)}.{last}")} if groups else set()
    if not groups or len(last) == 3:
        values.add(Decimal("".join(groups) + last))
    return values


def _digits(value: Decimal) -> tuple[int, ...]:
    return value.normalize().as_tuple().digits


def _is_ordinary(word: str, language: str) -> bool:
    from simplemma import is_known, lemmatize

    # It has no dictionary for some languages.
    with suppress(ValueError):
        lower = word.lower()
        if language in _CAPITALIZE_NOUNS:
            return is_known(word, language)
        return is_known(lower, language) and lemmatize(lower, language).islower()
    return False
