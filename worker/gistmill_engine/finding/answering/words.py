"""Matching a question by its words, which is what finds names and numbers."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
import Stemmer

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.tokens import terms_of

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75


def stems_of(text: str, language: str) -> set[str]:
    return set(_stemmed(terms_of(text, language), language))


class WordIndex:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._columns: dict[str, list[int]] = defaultdict(list)
        for column, stem in enumerate(_stemmed(analysis.terms, analysis.language)):
            self._columns[stem].append(column)

    def columns(self, stems: Iterable[str]) -> Integers:
        found = [column for stem in stems for column in self._columns.get(stem, ())]
        return np.array(sorted(found), dtype=np.int64)

    def matches(self, text: str) -> Scores:
        return bm25(self._analysis, self.columns(stems_of(text, self._analysis.language)))

    def share_known(self, text: str) -> float:
        """Of its words, those that some sentence has."""
        stems = stems_of(text, self._analysis.language)
        return sum(stem in self._columns for stem in stems) / max(len(stems), 1)


def bm25(analysis: Analysis, asked: Integers) -> Scores:
    """Okapi BM25 (Robertson and Zaragoza 2009), with each sentence as a document."""
    rows, columns, counts, _ = analysis.entries
    spread = analysis.sentence_frequency[asked]
    idf = np.zeros(len(analysis.terms))
    idf[asked] = np.log1p((analysis.sentence_count - spread + 0.5) / (spread + 0.5))
    lengths = analysis.lengths[rows] / max(analysis.lengths.mean(), 1e-9)
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths)
    return analysis.sum_by_row(idf[columns] * counts * (_SATURATION + 1) / (counts + damping))


def _stemmed(terms: list[str], language: str) -> list[str]:
    """English terms are lemmas, but a question about "irrigation" should find "irrigate" too."""
    return Stemmer.Stemmer("english").stemWords(terms) if language == "en" else terms
