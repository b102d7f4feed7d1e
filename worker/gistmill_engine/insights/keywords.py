"""Keyphrases: runs of words that a text comes back to, given as they are written."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import Stemmer

from gistmill_engine.arrays import Flags, Integers, Scores, grouped, share_of_best
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.word_classes import phrase_roles
from gistmill_shared.schemas.results import Keyword

_KEYWORDS = 10
_MAX_TOKENS = 4
_MIN_SHARE_OF_BEST = 0.05
# Overlapping phrases are dropped, so more are looked at than are wanted.
_SHORTLIST = 40
_TOPICS = 4
# Odd and large: the terms of a phrase, as digits in this base, wrap into a 64-bit key.
_BASE = 6364136223846793005


class _Candidates(NamedTuple):
    """Distinct phrases: where each first occurs, its tokens, and its uses in its own right."""

    firsts: Integers
    sizes: Integers
    uses: Scores


@dataclass(slots=True)
class _Phrase:
    first: int
    size: int
    uses: float
    share: float


def find_keywords(analysis: Analysis, boilerplate: Flags) -> list[Keyword]:
    return Phrases(analysis, boilerplate).keywords()


class Phrases:
    """What is known of a text's words, kept so that each of its chapters can be asked about."""

    def __init__(self, analysis: Analysis, boilerplate: Flags) -> None:
        """No phrase is taken from the sentences that are `boilerplate`."""
        self._tokens = analysis.tokens
        can_start, *others = phrase_roles(analysis)
        self._roles = can_start & ~boilerplate[analysis.tokens.rows], *others
        self._totals = np.bincount(self._tokens.columns + 1, minlength=1)
        self._is_english = analysis.language == "en"
        if self._is_english:
            rarity = analysis.rarity
        else:
            # With no corpus to consult, length stands in for rarity.
            rarity = np.minimum(np.fromiter(map(len, analysis.terms), float), 6)
        self._rarity = np.concatenate(([0], rarity))
        # Single values are read from these several times faster than from the arrays.
        self._columns, self._forms = self._tokens.columns.data, self._tokens.ids.data

    def keywords(self) -> list[Keyword]:
        """The best first, scored against it."""
        terms = self._tokens.columns + 1
        firsts, sizes, uses = found = self._candidates(slice(0, len(terms)), terms)
        weights = (self._rarity * np.sqrt(self._totals))[terms]
        early = 1 + 1 / (1 + 10 * firsts / max(len(terms), 1))
        # Words that meet once may have met by chance; those that meet again are a phrase.
        scale = np.sqrt(uses) * early / sizes ** np.where(uses >= 2, 0.25, 0.8)
        return [
            Keyword(text=self._written(each), score=round(each.share, 4))
            for each in self._varied(found, _totals(weights, found) * scale, _KEYWORDS)
        ]

    def topics(self, rows: slice, weights: Scores) -> list[Keyword]:
        """The phrases that these sentences repeat, best first by a weight for each term."""
        span = slice(self._tokens.offsets[rows.start], self._tokens.offsets[rows.stop])
        terms = self._tokens.columns[span] + 1
        firsts, sizes, uses = found = self._candidates(span, terms)
        # Past a point, a rarer word is more likely a name or a slip than a subject.
        own = np.minimum(self._rarity[terms], 5) * np.append(0, weights)[terms]
        merit = _totals(own, found) * uses**0.75 * sizes ** np.where(uses >= 2, 0.3, -1)
        merit *= _totals((own == 0) & (terms > 0), found) == 0
        best = self._varied(found._replace(firsts=firsts + span.start), merit, _TOPICS, reuse=0)
        return [Keyword(text=self._written(each), score=each.share) for each in best]

    def _varied(
        self, found: _Candidates, scores: Scores, count: int, reuse: int = 1
    ) -> list[_Phrase]:
        """A word comes again only in a second repeated phrase, and in the same form. A lone word
        gives way to a phrase that it often comes in, and a surname to the name it came in."""
        shares = share_of_best(scores)
        shortlist = (shares >= _MIN_SHARE_OF_BEST).nonzero()[0]
        shortlist = shortlist[(-scores[shortlist]).argsort(kind="stable")[:_SHORTLIST]]
        chosen: list[_Phrase] = []
        taken: dict[str, list[tuple[int, _Phrase]]] = {}
        columns = [each[shortlist].tolist() for each in (*found, shares)]
        for first, size, uses, share in zip(*columns, strict=True):
            if len(chosen) == count and not (size > 1 and self._may_be_fuller(first, uses)):
                continue
            phrase = _Phrase(first, size, uses, share)
            roots = self._roots(phrase)
            clashes = [(form, *use) for root, form in roots.items() for use in taken.get(root, [])]
            if len(clashes) > 1 or (not clashes and len(chosen) == count):
                continue
            if clashes:
                [(form, other_form, other)] = clashes
                if self._is_fuller(phrase, other):
                    other.first, other.size = phrase.first, phrase.size
                    taken |= {root: [(form, other)] for root, form in roots.items()}
                    continue
                repeated = min(phrase.size, other.size, phrase.uses, other.uses) >= 2
                if not (reuse and repeated and form == other_form and len(chosen) < count):
                    continue
            if roots:
                chosen.append(phrase)
                for root, form in roots.items():
                    taken.setdefault(root, []).append((form, phrase))
        return chosen

    def _may_be_fuller(self, first: int, uses: float) -> bool:
        return uses >= 2 or bool(self._tokens.capitalized[first])

    def _is_fuller(self, phrase: _Phrase, word: _Phrase) -> bool:
        if phrase.size == 1 or word.size > 1:
            return False
        last = phrase.first + phrase.size - 1
        introduced = last == word.first and self._tokens.capitalized[phrase.first : last + 1].all()
        return bool(introduced) or (phrase.uses >= 2 and 3 * phrase.uses >= word.uses)

    def _roots(self, phrase: _Phrase) -> dict[str, int]:
        """Each word's form, by a root that is cruder than its term: "infer" for "inference"."""
        terms, root = self._tokens.terms, _stem if self._is_english else str
        return {
            root(terms[self._columns[at]]): self._forms[at]
            for at in range(phrase.first, phrase.first + phrase.size)
            if self._columns[at] >= 0
        }

    def _runs(self, span: slice, terms: Integers) -> tuple[Integers, Integers, Integers]:
        """Each run of tokens that could be a phrase: its key, its first token and its size."""
        can_start, inner, can_end, joined = (role[span] for role in self._roles)
        goes_on = np.zeros(len(terms), dtype=bool)
        goes_on[:-1] = (inner & joined)[1:] & (terms[1:] != terms[:-1])
        first = last = can_start.nonzero()[0]
        key = terms[first]
        keys, firsts = [], []
        while True:
            whole = can_end[last]
            keys.append(key.compress(whole))
            firsts.append(first.compress(whole))
            if len(keys) > _MAX_TOKENS or not len(longer := goes_on[last].nonzero()[0]):
                break
            first, last = first[longer], last[longer] + 1
            key = key[longer] * _BASE + terms[last]
        sizes = np.arange(1, len(keys) + 1).repeat(list(map(len, keys)))
        return np.concatenate(keys), np.concatenate(firsts), sizes

    def _candidates(self, span: slice, terms: Integers) -> _Candidates:
        keys, firsts, sizes = self._runs(span, terms)
        earliest, phrases, counts = grouped(keys)
        # A long text's peak of memory is here, so each array as long as its runs goes once used.
        del keys
        # "York" is no phrase if it only comes in "New York": take off its commonest longer phrase.
        width, kind = len(terms) + 1, np.min_scalar_type(counts.max(initial=0))
        cells, firsts, sizes = sizes * width + firsts, firsts[earliest], sizes[earliest]
        counts_at = np.zeros((_MAX_TOKENS + 3) * width, kind)
        counts_at[cells] = counts.astype(kind)[phrases]
        inside = np.zeros(len(counts), kind)
        within = np.maximum(counts_at[width:][cells], counts_at[width - 1 :][cells])
        np.maximum.at(inside, phrases, within)
        # Every phrase has some neighbour, so one that it meets once does not count against it.
        inside[(inside == 1) & (counts > 1)] = 0
        uses = np.maximum(counts - inside, 1e-4) * (sizes <= _MAX_TOKENS)
        return _Candidates(firsts, sizes, uses)

    def _written(self, phrase: _Phrase) -> str:
        text = " ".join(self._tokens.surface(phrase.first, phrase.first + phrase.size - 1).split())
        # The last full stop of "U.S." is no part of its token.
        stop = "." * (text[-2:-1] == "." and text[-1].isalpha())
        return (text[:-2] if text.endswith(("'s", "’s", "'S", "’S")) else text) + stop


def _totals(weights: Scores | Flags, found: _Candidates) -> Scores:
    running = np.zeros(len(weights) + 1)
    weights.cumsum(out=running[1:])
    return np.asarray(running[found.firsts + found.sizes] - running[found.firsts])


@lru_cache(maxsize=10_000)
def _stem(term: str) -> str:
    # A stemmer may not be shared between threads.
    return str(Stemmer.Stemmer("en", 0).stemWord(term))
