"""The words that this process has met, so that what is known of each is worked out once.

A text's words are looked up here one time, and all else about them is then read from arrays. That
is several times quicker than a large dictionary for each fact, which is seldom in the CPU's cache.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import count, islice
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
        self._entries: defaultdict[str, int] = defaultdict(count().__next__)
        self._words: list[str] = []
        self._characters = 0
        # For each entry. A stop word has "".
        self.terms: list[str] = []
        # Each with how many of its values have been filled in.
        self._facts: dict[Fact, tuple[Scores, int]] = {}

    def entries_of(self, words: list[str]) -> list[int]:
        """`words` are in lower case."""
        with _LOCK:
            entries = list(map(self._entries.__getitem__, words))
            first = len(self._words)
            new = list(islice(reversed(self._entries), len(self._entries) - first))[::-1]
            self.terms[first:] = map(term_rule(self._language), new)
            self._words += new
            self._characters += len("".join(new))
            if self._characters > _MOST_CHARACTERS:
                _CURRENT.pop(self._language, None)
        return entries

    def values(self, fact: Fact, entries: Integers) -> Scores:
        with _LOCK:
            values, filled = self._facts.get(fact) or (np.empty(0), 0)
            if (size := len(self._words)) > filled:
                if size > len(values):
                    values = np.concatenate((values, np.empty(size)))
                values[filled:size] = fact(self._words[filled:], self.terms[filled:])
                self._facts[fact] = values, size
        return values.take(entries)


def glossary_of(language: str) -> Glossary:
    return _CURRENT.get(language) or _CURRENT.setdefault(language, Glossary(language))
