"""Matching a question by its words, which is what finds names and numbers."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise

import numpy as np
import Stemmer

from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.corpus import shipped_table
from gistmill_engine.text.tokens import terms_of

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
_SHORTEST_OPENING = 4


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

    def has_any(self, words: tuple[str, ...]) -> Flags:
        """Whether each sentence has one of these words, or a word that a longer one begins."""
        tokens = self._analysis.tokens
        openings = tuple(word for word in words if len(word) >= _SHORTEST_OPENING)
        fits = np.array([form.startswith(openings) or form in words for form in tokens.forms], bool)
        return np.isin(np.arange(self._analysis.sentence_count), tokens.rows[fits[tokens.ids]])

    def coverage(self, text: str) -> Scores:
        """The share of its words that each sentence has, in which rare ones count for more."""
        analysis = self._analysis
        weights, total = np.zeros(len(analysis.terms)), 1e-9
        for stem in sorted(stems_of(text, analysis.language)):
            columns = self._columns.get(stem, [])
            spread = analysis.sentence_frequency[columns].sum()
            weights[columns] = weight = np.log1p(analysis.sentence_count / (spread + 1))
            total += weight
        return np.minimum(analysis.sum_by_row(weights[analysis.entries.columns]) / total, 1)

    def phrases(self, text: str) -> Scores:
        """BM25 leaves out stop words, but "by and between" and "in this paper" say a lot."""
        tokens, pairs = self._analysis.tokens, self._pairs
        ids = [tokens.form_ids.get(word) for word in re.findall(r"\w+", text.lower())]
        wanted = {
            first * len(tokens.forms) + second
            for first, second in pairwise(ids)
            if first is not None and second is not None
        }
        scores = np.zeros(self._analysis.sentence_count)
        places = np.flatnonzero(np.isin(pairs, list(wanted)))
        for pair in sorted(wanted):
            rows = np.unique(tokens.rows[places[pairs[places] == pair]])
            scores[rows] += np.log(len(scores) / max(len(rows), 1))
        return np.asarray(scores / np.log(len(scores) + 1) / max(len(ids), 1))

    @cached_property
    def _pairs(self) -> Integers:
        """A number for each token and the next."""
        tokens = self._analysis.tokens
        return np.asarray(tokens.ids[:-1].astype(np.int64) * len(tokens.forms) + tokens.ids[1:])

    def share_known(self, text: str) -> float:
        """Of its words, those that some sentence has."""
        stems = stems_of(text, self._analysis.language)
        return sum(stem in self._columns for stem in stems) / max(len(stems), 1)

    def rarest_unknown(self, text: str) -> float:
        """The highest IDF in English of its words that no sentence has, or 0."""
        terms = terms_of(text, self._analysis.language)
        stems = _stemmed(terms, self._analysis.language)
        unknown = [
            term for term, stem in zip(terms, stems, strict=True) if stem not in self._columns
        ]
        return float(shipped_table().idf(unknown).max(initial=0))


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
