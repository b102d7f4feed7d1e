"""The words that this process has met, so that what is known of each is worked out once.

A text's words are looked up here one time, and all else about them is then read from arrays. That
is several times quicker than a large dictionary for each fact, which is seldom in the CPU's cache.
"""

from collections.abc import Callable
from itertools import repeat
from threading import RLock

import numpy as np

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.text.terms import term_rule

# From some words in lower case and their terms, to a number for each.
Fact = Callable[[list[str], list[str]], Scores]

# Of all its words together: about 100,000 of them. Then a new glossary is begun.
_MOST_CHARACTERS = 800_000
_LOCK = RLock()
_CURRENT: dict[str, "Glossary"] = {}


class Glossary:
    def __init__(self, language: str) -> None:
        self._language = language
        self._entries: dict[str, int] = {}
        self._words: list[str] = []
        self._characters = 0
        # For each entry. A stop word has "".
        self.terms: list[str] = []
        # Each with how many of its values have been filled in.
        self._facts: dict[Fact, tuple[Scores, int]] = {}

    def entries_of(self, words: list[str]) -> list[int]:
        """`words` are distinct and in lower case."""
        with _LOCK:
            entries = list(map(self._entries.get, words, repeat(-1)))
            places = [at for at, entry in enumerate(entries) if entry < 0]
            new = [words[at] for at in places]
            terms = list(map(term_rule(self._language), new))
            first = len(self._words)
            self._words[first:], self.terms[first:] = new, terms
            for entry, at in enumerate(places, first):
                entries[at] = self._entries[words[at]] = entry
            self._characters += sum(map(len, new))
            if self._characters > _MOST_CHARACTERS:
                _CURRENT.pop(self._language, None)
        return entries

    def values(self, fact: Fact, entries: Integers) -> Scores:
        with _LOCK:
            values, filled = self._facts.get(fact) or (np.empty(0), 0)
            if (count := len(self._words)) > filled:
                if count > len(values):
                    values = np.concatenate((values, np.empty(count)))
                values[filled:count] = fact(self._words[filled:], self.terms[filled:])
                self._facts[fact] = values, count
        return values.take(entries)


def glossary_of(language: str) -> Glossary:
    return _CURRENT.get(language) or _CURRENT.setdefault(language, Glossary(language))
