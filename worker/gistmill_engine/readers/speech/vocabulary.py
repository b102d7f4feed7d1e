"""Finding the words that sound like a given name or term, and spelling them as it is spelled."""

import math
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import regex

from gistmill_engine.readers.builder import Spoken

# How sure the engine was of each word, from 0 to 1.
WordChances = Mapping[Spoken, float]

_SURE = 0.6
# How alike words must be to a term: to be listened to again, and to be taken for it.
_ALIKE, _SAME = 0.55, 0.85
# A short term is near too many words for likeness to mean anything.
_LEAST_LETTERS = 5
# An unknown name is often written as several known words.
_EXTRA_WORDS = 3
# In seconds, between two timings of one word.
_SLACK = 0.08
# What stands before the words, the words, and what follows them.
_PARTS = regex.compile(r"(\W*)(.*?)((?:['’]s)?\W*)", regex.DOTALL)
# No term runs across a stop or a comma. An initial or a title has a stop of its own.
_BREAK = regex.compile(r"([,;:?!。，、।]|(?<!\b\p{Lu}\w?)\.)$")
_SOUNDS = [
    (regex.compile(spelling), sound)
    for spelling, sound in (
        ("ph|v", "f"),
        ("sh", "j"),
        ("c(?=[eiy])|z|^x", "s"),
        ("x", "ks"),
        ("[cqg]", "k"),
        ("d", "t"),
        ("b", "p"),
        ("h", ""),
        ("[aeiouyw]+", "a"),
        (r"(.)\1+", r"\1"),
    )
]


class Match(NamedTuple):
    likeness: float
    # The words from `start` up to `end`, and what they say, less the marks around it.
    start: int
    end: int
    heard: str
    term: str


class Vocabulary:
    def __init__(self, terms: Sequence[str]) -> None:
        self._terms = [term for term in terms if _letters(term)]
        self._keys = [(key, [key(term) for term in self._terms]) for key in (_letters, _sounds)]
        self._most_words = max(map(_word_count, self._terms), default=0) + _EXTRA_WORDS

    def candidates(self, words: Sequence[Spoken], chances: WordChances) -> list[Match]:
        """Where a term may have been said and is not written, the likeliest first."""

        def is_open(match: Match) -> bool:
            """Words that the engine was sure of stay, unless they spell the same name."""
            is_same_name = match.heard.istitle() and _sounds(match.heard) == _sounds(match.term)
            chance = math.prod(chances[word] for word in words[match.start : match.end])
            return chance < _SURE or is_same_name

        matches = self._matches(words, _ALIKE)
        right = {at for match in matches if match.heard == match.term for at in _places(match)}
        return [
            match
            for match in matches
            if not any(match.term in word.text for word in words[match.start : match.end])
            if match.heard != match.term
            if match.likeness == 1 or (right.isdisjoint(_places(match)) and is_open(match))
        ]

    def confirmed(
        self, words: Sequence[Spoken], candidates: Iterable[Match], again: Sequence[Spoken]
    ) -> list[Match]:
        """Those that were also written, at the same time, by a decoder that knew of the terms."""
        written = [
            (
                match.term,
                again[match.start].start_time - _SLACK,
                again[match.end - 1].end_time + _SLACK,
            )
            for match in _apart(self._matches(again, _SAME))
            if match.heard == match.term or (_is_long(match) and not match.heard.islower())
        ]
        return [
            match
            for match in candidates
            if any(
                term == match.term
                and all(start <= sum(words[at][1:]) / 2 <= end for at in _places(match))
                for term, start, end in written
            )
        ]

    def _matches(self, words: Sequence[Spoken], least: float) -> list[Match]:
        if not self._terms or not words:
            return []
        from rapidfuzz.distance.Indel import normalized_similarity
        from rapidfuzz.process import cdist

        spans = [
            (start, end, _parts(words[start:end])[1])
            for start in range(len(words))
            for end in range(start + 1, min(start + self._most_words, len(words)) + 1)
            if not any(_BREAK.search(word.text) for word in words[start : end - 1])
        ]
        likeness = np.mean(
            [
                cdist([key(heard) for *_, heard in spans], keys, scorer=normalized_similarity)
                for key, keys in self._keys
            ],
            axis=0,
        )
        matches = [
            Match(float(likeness[span, term]), *spans[span], self._terms[term])
            for span, term in np.argwhere(likeness >= least).tolist()
        ]
        return sorted(matches, key=lambda match: (-match.likeness, -len(match.term), match.end))


def sure(candidates: Iterable[Match]) -> list[Match]:
    """Those so like their term that there is no need to listen again."""
    return [match for match in candidates if match.likeness >= _SAME and _is_long(match)]


def respelled(words: Sequence[Spoken], matches: Iterable[Match]) -> list[Spoken]:
    result = list(words)
    for _, start, end, _, term in sorted(_apart(matches), key=lambda match: -match.start):
        before, _, after = _parts(words[start:end])
        # A term such as C++ or .NET has marks of its own.
        lead, _, tail = _parts([Spoken(term, 0, 0)])
        text = before.removesuffix(lead) + term + after.removeprefix(tail)
        result[start:end] = [Spoken(text, words[start].start_time, words[end - 1].end_time)]
    return result


def _apart(matches: Iterable[Match]) -> list[Match]:
    """Without those that share a word with an earlier one."""
    kept, taken = [], set[int]()
    for match in matches:
        if taken.isdisjoint(_places(match)):
            kept.append(match)
            taken.update(_places(match))
    return kept


def _places(match: Match) -> range:
    return range(match.start, match.end)


def _is_long(match: Match) -> bool:
    return len(_letters(match.term)) >= _LEAST_LETTERS


def _parts(words: Sequence[Spoken]) -> tuple[str, ...]:
    parts = _PARTS.fullmatch("".join(word.text for word in words))
    assert parts
    return parts.groups()


def _word_count(term: str) -> int:
    return len(regex.findall(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|\S+", term))


def _letters(text: str) -> str:
    """In lower case, with no accents."""
    return regex.sub(r"[\W_\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


def _sounds(text: str) -> str:
    """With Latin letters that are easily mistaken for each other made the same."""
    text = _letters(text)
    for spelling, sound in _SOUNDS:
        text = spelling.sub(sound, text)
    return text
