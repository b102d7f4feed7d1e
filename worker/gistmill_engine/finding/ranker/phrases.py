"""What English words and pairs of words say of a sentence, such as "we propose" or "he added"."""

from dataclasses import dataclass
from functools import cached_property
from itertools import repeat

import numpy as np

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text.analysis import Analysis

# A cue is a word and its context: one of these, or the word before it.
_UNKNOWN, _ANYWHERE, _OPENING, _IN_HEADING, _FIRST_WORD = range(5)
_CONTEXT = 1 << 20


@dataclass(frozen=True)
class Phrases:
    words: list[str]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words, _FIRST_WORD)}

    def cues(self, analysis: Analysis) -> tuple[Integers, Integers]:
        """Every cue in the text, and the sentence that has it."""
        tokens = analysis.tokens
        words, rows = self._numbered(tokens.forms)[tokens.ids], tokens.rows
        before = np.full(len(words), _OPENING)
        before[1:] = np.where(rows[1:] == rows[:-1], words[:-1], _OPENING)
        cues = [_ANYWHERE * _CONTEXT + words, before * _CONTEXT + words]
        places = [rows, rows]
        ends = [*(heading.row for heading in analysis.headings), analysis.sentence_count][1:]
        for heading, following in zip(analysis.headings, ends, strict=True):
            end = min(following, int(analysis.sources.searchsorted(heading.source + 1)))
            said = self._numbered(heading.text.lower().strip(".:").split()[-3:])
            cues.append(np.repeat(_IN_HEADING * _CONTEXT + said, end - heading.row))
            places += [np.arange(heading.row, end)] * len(said)
        return np.concatenate(cues), np.concatenate(places)

    def _numbered(self, words: list[str]) -> Integers:
        return np.fromiter(map(self._numbers.get, words, repeat(_UNKNOWN)), np.int64, len(words))


@dataclass(frozen=True)
class Wording:
    vocabulary: Phrases
    # In rising order.
    cues: Integers
    weights: Scores

    def __call__(self, outline: Outline) -> Scores:
        """Above 0 for a sentence that is worded more like a summary's than the text's others."""
        cues, rows = self.vocabulary.cues(outline.analysis)
        # Looking up each distinct cue, in order, is faster on a long text.
        distinct, which = np.unique(cues, return_inverse=True)
        at, known = find(self.cues, distinct)
        weights = (self.weights[at] * known)[which]
        scores = np.bincount(rows, weights, outline.analysis.sentence_count) * scale(outline)
        return np.asarray((scores - scores.mean()).clip(-3, 3))


def find(known: Integers, cues: Integers) -> tuple[Integers, Scores]:
    """Each cue's index among those known, and 1 if it is really there."""
    at = np.minimum(known.searchsorted(cues), len(known) - 1)
    return at, (known[at] == cues).astype(float)


def scale(outline: Outline) -> Scores:
    """So that a long sentence does not win or lose by its length."""
    return np.asarray((outline.token_counts + 6.0) ** -0.5)
