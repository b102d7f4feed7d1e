"""Keyphrases: runs of words that a text comes back to, given as they are written."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Integers, Scores, share_of_best
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.word_classes import phrase_roles
from gistmill_shared.schemas.results import Keyword

_KEYWORDS = 10
_MAX_TOKENS = 4
_MIN_SHARE_OF_BEST = 0.05
# Overlapping phrases are dropped, so more are looked at than are wanted.
_SHORTLIST = 4
# Odd and large: the terms of a phrase, as digits in this base, wrap into a 64-bit key.
_BASE = 6364136223846793005


class _Candidates(NamedTuple):
    """Distinct phrases: where each first occurs, its tokens, and its uses in its own right."""

    firsts: Integers
    sizes: Integers
    uses: Scores


def find_keywords(analysis: Analysis) -> list[Keyword]:
    return Phrases(analysis).best(slice(0, analysis.sentence_count), _KEYWORDS)


class Phrases:
    """What is known of a text's words, kept so that each of its chapters can be asked about."""

    def __init__(self, analysis: Analysis) -> None:
        self._tokens = analysis.tokens
        self._roles = phrase_roles(analysis)
        self._totals = np.bincount(self._tokens.columns + 1)
        if analysis.language == "en":
            rarity = analysis.rarity
        else:
            # With no corpus to consult, length stands in for rarity.
            rarity = np.minimum(np.fromiter(map(len, analysis.terms), float), 6)
        self._rarity = np.append(0, rarity)

    def best(self, rows: slice, count: int) -> list[Keyword]:
        """The phrases that set these sentences apart, the best first, scored against it."""
        span = slice(self._tokens.offsets[rows.start], self._tokens.offsets[rows.stop])
        terms = self._tokens.columns[span] + 1
        firsts, sizes, uses = self._candidates(span, terms)
        here = np.bincount(terms)[terms]
        weights = self._rarity[terms] * np.sqrt(here) * here / self._totals[terms]
        running = np.append(0, weights.cumsum())
        early = 1 + 1 / (1 + 10 * firsts / max(len(terms), 1))
        # Words that meet once may have met by chance; those that meet again are a phrase.
        scale = np.sqrt(uses) * early / sizes ** np.where(uses >= 2, 0.25, 0.8)
        scores = (running[firsts + sizes] - running[firsts]) * scale
        shortlist = np.argsort(-scores, kind="stable")[: _SHORTLIST * count]
        shares = share_of_best(scores)
        shortlist = shortlist[shares[shortlist] >= _MIN_SHARE_OF_BEST]
        columns = span.start + firsts, sizes, uses, shares
        return self._varied(
            zip(*(each[shortlist].tolist() for each in columns), strict=True), count
        )

    def _varied(self, ranked: Iterable[tuple[int, int, float, float]], count: int) -> list[Keyword]:
        """A term comes again only in a repeated phrase. A surname is given as it is introduced."""
        keywords: list[Keyword] = []
        taken: list[int] = []
        lone_words: dict[int, Keyword] = {}
        for first, size, uses, share in ranked:
            last = first + size - 1
            if last in lone_words and self._tokens.capitalized[first : last + 1].all():
                lone_words.pop(last).text = self._written(first, last)
                taken += self._tokens.columns[first : last + 1].tolist()
            elif len(keywords) < count:
                terms = self._tokens.columns[first : last + 1].tolist()
                if sum(taken.count(term) for term in terms if term >= 0) <= (
                    size > 1 and uses >= 2
                ):
                    keywords.append(Keyword(text=self._written(first, last), score=round(share, 4)))
                    taken += terms
                    if size == 1:
                        lone_words[last] = keywords[-1]
        return keywords

    def _candidates(self, span: slice, terms: Integers) -> _Candidates:
        can_start, inner, can_end, joined = (role[span] for role in self._roles)
        goes_on = np.append((inner & joined)[1:] & (terms[1:] != terms[:-1]), False)
        first = last = np.flatnonzero(can_start)
        key = terms[first]
        found = []
        for size in range(1, _MAX_TOKENS + 2):
            whole = can_end[last]
            found.append((key[whole], first[whole], np.full(np.count_nonzero(whole), size)))
            longer = goes_on[last]
            first, last = first[longer], last[longer] + 1
            key = key[longer] * _BASE + terms[last]
        keys, firsts, sizes = map(np.concatenate, zip(*found, strict=True))
        _, earliest, phrases, counts = np.unique(keys, True, True, True)
        # "York" is no phrase if it only comes in "New York": take off its commonest longer phrase.
        counts_at = np.zeros((_MAX_TOKENS + 3, len(terms) + 1), np.int32)
        counts_at[sizes, firsts] = counts[phrases]
        inside = np.zeros(len(counts), np.int32)
        np.maximum.at(
            inside,
            phrases,
            np.maximum(counts_at[sizes + 1, firsts], counts_at[sizes + 1, firsts - 1]),
        )
        # Every phrase has some neighbour, so one that it meets once does not count against it.
        inside[(inside == 1) & (counts > 1)] = 0
        uses = np.maximum(counts - inside, 1e-4) * (sizes[earliest] <= _MAX_TOKENS)
        return _Candidates(firsts[earliest], sizes[earliest], uses)

    def _written(self, first: int, last: int) -> str:
        text = " ".join(self._tokens.surface(first, last).split())
        # The last full stop of "U.S." is no part of its token.
        stop = "." * (text[-2:-1] == "." and text[-1].isalpha())
        return text.removesuffix("'s").removesuffix("’s") + stop
