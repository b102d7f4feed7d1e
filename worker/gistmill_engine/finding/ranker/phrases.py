"""What English words, pairs and marks say of a sentence, such as "we propose" or "he added"."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text.analysis import SENTENCES_AT_A_TIME
from gistmill_engine.text.word_tables import WordTable

# A cue is a word or a mark, and its context: one of these, or the word before it.
_UNKNOWN, _ANYWHERE, _OPENING, _EARLY, _IN_HEADING, _MARK, _CLOSING, _FIRST_WORD = range(8)
# A sentence's subject is mostly among this many of its words.
_EARLY_WORDS = 4
_CONTEXT = 1 << 21
_SLOT_BITS = 19
_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)


@dataclass(frozen=True)
class CueWords:
    """The words that cues are made of. Any other counts as unknown."""

    words: list[str]

    @cached_property
    def _numbers(self) -> WordTable:
        return WordTable(self.words, range(_FIRST_WORD, _CONTEXT), otherwise=_UNKNOWN)

    def cues(self, outline: Outline, first: int = 0, most: int = 0) -> tuple[Integers, Integers]:
        """Every cue and its sentence, in `most` sentences from the `first`, or else in all."""
        analysis = outline.analysis
        tokens, count = analysis.tokens, analysis.sentence_count
        last = min(first + (most or count), count)
        span = slice(tokens.offsets[first], tokens.offsets[last])
        words = tokens.of_forms(self._numbered).astype(np.int64)[tokens.ids[span]]
        before = np.concatenate(([_OPENING], words))
        before[tokens.offsets[first:last] - span.start] = _OPENING
        marked, marks = outline.symbols
        rows, own = tokens.rows[span], slice(*marked.searchsorted((first, last)))
        early = np.arange(span.start, span.stop) - tokens.offsets[rows] < _EARLY_WORDS
        cues = [
            _ANYWHERE * _CONTEXT + words,
            _EARLY * _CONTEXT + words[early],
            before[:-1] * _CONTEXT + words,
            _MARK * _CONTEXT + marks[own],
            _CLOSING * _CONTEXT + outline.closing[first:last],
        ]
        places = [rows, rows[early], rows, marked[own], np.arange(first, last)]
        if analysis.headings:
            said = [heading.text.lower().strip(".:").split()[-3:] for heading in analysis.headings]
            padded = [word for words in [[], *said] for word in [*words, "", "", ""][:3]]
            under = self._numbered(padded, []).astype(np.int64).reshape(-1, 3)
            under = under[outline.heading[first:last] + 1]
            cues.append(_IN_HEADING * _CONTEXT + under[under > 0])
            places.append(first + under.nonzero()[0])
        return np.concatenate(cues), np.concatenate(places)

    def _numbered(self, words: list[str], terms: list[str]) -> Scores:
        return self._numbers(shapes(words))


class Cues:
    """A list of cues, looked up in a hash table. Training keeps no two that share a slot."""

    def __init__(self, listed: Integers) -> None:
        self.listed = listed
        self._places = np.zeros(1 << _SLOT_BITS, dtype=np.uint16)
        self._places[slots(listed)] = np.arange(len(listed))

    def find(self, cues: Integers) -> tuple[NDArray[np.uint16], Integers]:
        """The places of those that are in the list, and which those are."""
        places = self._places.take(slots(cues))
        known = (self.listed.take(places) == cues).nonzero()[0]
        return places[known], known


@dataclass(frozen=True)
class WordingModel:
    vocabulary: CueWords
    cues: Cues
    # A row for each thing that wording tells, and a column for each cue.
    weights: Scores

    def __call__(self, outline: Outline) -> Scores:
        """A row for each thing, and a column for each sentence."""
        count = outline.analysis.sentence_count
        totals = np.zeros((len(self.weights), count))
        for first in range(0, count, SENTENCES_AT_A_TIME):
            cues, rows = self.vocabulary.cues(outline, first, SENTENCES_AT_A_TIME)
            places, known = self.cues.find(cues)
            rows = rows[known]
            weights = self._by_cue.take(places, axis=0).T
            totals += [np.bincount(rows, own, count) for own in weights]
        return totals * scale(outline)

    @cached_property
    def _by_cue(self) -> Scores:
        """With each cue's weights side by side, where one read of memory brings them all."""
        return self.weights.T.copy()


def shapes(words: list[str]) -> list[str]:
    """With 0 for every digit, so that one year or price stands for all."""
    return " ".join(words).encode(errors="replace").translate(_DIGITS).decode().split(" ")


def slots(cues: Integers) -> Integers:
    """Fibonacci hashing."""
    return (cues * -0x61C8864680B583EB >> 64 - _SLOT_BITS) & (1 << _SLOT_BITS) - 1


def scale(outline: Outline) -> Scores:
    """So that a long sentence does not win or lose by its length."""
    return np.asarray((outline.token_counts + 6.0) ** -0.5)
