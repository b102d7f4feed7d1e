"""Finding the source sentences behind a rewritten one, and refusing what they do not bear out."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.tokens import tokenize
from gistmill_engine.writing.facts import Facts
from gistmill_engine.writing.wording import closed

_MOST_ROWS = 4
# A sentence whose support has fewer of its terms than this is the model's own idea.
_LEAST_COVER = 0.5
_PAIR_WEIGHT = 0.5


class Claim(NamedTuple):
    """A sentence of the summary, and the rows that support it, the best first."""

    text: str
    rows: list[int]
    unsupported: list[str]


class _Clues(NamedTuple):
    terms: set[str]
    # The terms that are written with a capital or a digit.
    marked: set[str]
    # Neighbouring words, which tell a copied phrase from the same words by chance.
    pairs: set[str]


class Evidence:
    """`rows` are the sentences that the model read, and `misread` those it lacks a token for."""

    def __init__(self, analysis: Analysis, rows: Sequence[int], misread: set[int]) -> None:
        self._misread = misread
        self._analysis = analysis
        self._clues = dict(zip(rows, _clues([analysis.texts[row] for row in rows]), strict=True))
        self._rows_with: dict[str, list[int]] = defaultdict(list)
        for row, clues in self._clues.items():
            for clue in clues.terms | clues.pairs:
                self._rows_with[clue].append(row)
        self._read = Facts("\n".join(analysis.texts[row] for row in rows))
        self._whole = Facts("\n".join(document.text for document in analysis.documents))

    def check(self, sentence: str) -> Claim | None:
        """The sentence, or its best support in its place, or None if it has no support at all."""
        (clues,) = _clues([sentence])
        rows = self._support(clues)
        if not rows:
            return None
        found = clues.terms & set().union(*(self._clues[row].terms for row in rows))
        # A whole book is searched only when the part that was read falls short.
        unsupported = self._read.lacks(sentence) and self._whole.lacks(sentence)
        is_thin = len(found) < _LEAST_COVER * len(clues.terms)
        if unsupported or is_thin or self._misread.intersection(rows):
            return quoted(self._analysis, rows[0])._replace(unsupported=unsupported)
        return Claim(sentence, rows, [])

    def _support(self, clues: _Clues) -> list[int]:
        """Again and again, the row that explains the most of what is still unexplained."""
        terms, pairs = set(clues.terms), set(clues.pairs)
        rows: list[int] = []
        while len(rows) < _MOST_ROWS:
            gains: dict[int, float] = defaultdict(float)
            for clue in sorted(terms | pairs):
                having = self._rows_with.get(clue, [])
                rarity = math.log1p(len(self._clues) / max(len(having), 1))
                for row in having:
                    gains[row] += rarity * (1 if clue in terms else _PAIR_WEIGHT)
            new = Counter(row for term in terms for row in self._rows_with.get(term, []))
            worthy = [
                row
                for row, count in new.items()
                if not rows or count > 1 or self._clues[row].terms & terms & clues.marked
            ]
            if not worthy:
                break
            best = max(worthy, key=lambda row: (gains[row], -self._analysis.words[row], -row))
            rows.append(best)
            terms -= self._clues[best].terms
            pairs -= self._clues[best].pairs
        return rows


def quoted(analysis: Analysis, row: int) -> Claim:
    return Claim(closed(analysis.texts[row]), [row], [])


def _clues(texts: Sequence[str]) -> list[_Clues]:
    tokens = tokenize(texts, "en")
    words = [tokens.forms[index] for index in tokens.ids.tolist()]
    columns, capitalized = tokens.columns.tolist(), tokens.capitalized.tolist()
    found = []
    for start, end in pairwise(tokens.offsets.tolist()):
        terms = {at: tokens.terms[columns[at]] for at in range(start, end) if columns[at] >= 0}
        marked = {term for at, term in terms.items() if capitalized[at] or term[0].isdigit()}
        pairs = set(map(" ".join, pairwise(words[start:end])))
        found.append(_Clues(set(terms.values()), marked, pairs))
    return found
