"""Finding the source sentences behind a written one, by its meaning and by its words."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from gistmill_engine.models.encoders import Encoder, Floats
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.tokens import tokenize
from gistmill_engine.writing.claims import speaker_of

_MOST_ROWS = 4
# A row this near to the best is likely to go on about the same, so one more term is enough.
_NEAR_ROWS = 2
_PAIR_WEIGHT = 0.5
# Among more rows than this, only those that share the most words with a sentence get a vector.
_FEW_ROWS, _SHORTLIST = 200, 30


class Support(NamedTuple):
    # The best first.
    rows: list[int]
    # The shares of the sentence's terms, and of its pairs of words, that `rows` have.
    cover: float
    copied: float
    # Its cosine with the best row.
    likeness: float
    # The row that has the most of its terms and the fewest others, and so can stand in for it.
    stand_in: int


class _Clues(NamedTuple):
    terms: set[str]
    # The terms that are written with a capital or a digit.
    marked: set[str]
    # Neighbouring words, which tell a copied phrase from the same words by chance.
    pairs: set[str]


class SupportIndex:
    """The rows that a model read. With no `encoder`, they are searched by words alone."""

    def __init__(self, analysis: Analysis, rows: Sequence[int], encoder: Encoder | None) -> None:
        self._analysis, self._encoder = analysis, encoder
        self._texts = {row: with_speaker(analysis, row) for row in rows}
        clues = _clues(list(self._texts.values()), analysis.language)
        self._clues = dict(zip(self._texts, clues, strict=True))
        self._rows_with: dict[str, list[int]] = defaultdict(list)
        for row, own in self._clues.items():
            for clue in own.terms | own.pairs:
                self._rows_with[clue].append(row)
        self._vectors: dict[int, Floats] = {}

    def behind(self, sentence: str) -> Support | None:
        """The nearest row, and then each that explains the most of what is still unexplained."""
        (clues,) = _clues([sentence], self._analysis.language)
        terms, pairs = set(clues.terms), set(clues.pairs)
        gains = self._gains(terms, pairs)
        likeness = self._likeness(sentence, gains)
        whole = sum(self._weight(clue, terms) for clue in sorted(terms | pairs)) or 1
        merits = {row: gains[row] / whole + likeness[row] for row in {*gains, *likeness}}
        rows: list[int] = []
        while merits and len(rows) < _MOST_ROWS:
            best = max(merits, key=lambda row: (merits[row], -self._analysis.words[row], -row))
            rows.append(best)
            terms -= self._clues[best].terms
            pairs -= self._clues[best].pairs
            gains = self._gains(terms, pairs)
            new = Counter(row for term in terms for row in self._rows_with.get(term, []))
            merits = {
                row: gains[row] / whole + likeness[row] / _MOST_ROWS
                for row, count in new.items()
                if count > 1
                or abs(row - rows[0]) <= _NEAR_ROWS
                or self._clues[row].terms & terms & clues.marked
            }
        if not rows:
            return None
        return Support(
            rows,
            cover=1 - len(terms) / len(clues.terms) if clues.terms else 0,
            copied=1 - len(pairs) / len(clues.pairs) if clues.pairs else 0,
            likeness=likeness[rows[0]],
            stand_in=max(rows, key=lambda row: _overlap(clues.terms, self._clues[row].terms)),
        )

    def _weight(self, clue: str, terms: set[str]) -> float:
        rarity = math.log1p(len(self._clues) / max(len(self._rows_with.get(clue, [])), 1))
        return rarity * (1 if clue in terms else _PAIR_WEIGHT)

    def _gains(self, terms: set[str], pairs: set[str]) -> defaultdict[int, float]:
        gains: defaultdict[int, float] = defaultdict(float)
        for clue in sorted(terms | pairs):
            weight = self._weight(clue, terms)
            for row in self._rows_with.get(clue, []):
                gains[row] += weight
        return gains

    def _likeness(self, sentence: str, gains: dict[int, float]) -> defaultdict[int, float]:
        if not self._encoder:
            return defaultdict(float)
        rows = list(self._texts)
        if len(rows) > _FEW_ROWS:
            rows = sorted(gains, key=lambda row: (-gains[row], row))[:_SHORTLIST]
        new = [row for row in rows if row not in self._vectors]
        own, *vectors = self._encoder.vectors([sentence, *map(self._texts.__getitem__, new)])
        self._vectors.update(zip(new, vectors, strict=True))
        return defaultdict(float, {row: float(self._vectors[row] @ own) for row in rows})


def _overlap(terms: set[str], others: set[str]) -> float:
    return len(terms & others) / max(len(terms) + len(others), 1)


def with_speaker(analysis: Analysis, row: int) -> str:
    return f"{speaker_of(analysis, row) or ''} {analysis.texts[row]}".lstrip()


def _clues(texts: Sequence[str], language: str) -> list[_Clues]:
    tokens = tokenize(texts, language)
    words = [tokens.forms[index] for index in tokens.ids.tolist()]
    columns, capitalized = tokens.columns.tolist(), tokens.capitalized.tolist()
    found = []
    for start, end in pairwise(tokens.offsets.tolist()):
        terms = {at: tokens.terms[columns[at]] for at in range(start, end) if columns[at] >= 0}
        marked = {term for at, term in terms.items() if capitalized[at] or term[0].isdigit()}
        pairs = set(map(" ".join, pairwise(words[start:end])))
        found.append(_Clues(set(terms.values()), marked, pairs))
    return found
