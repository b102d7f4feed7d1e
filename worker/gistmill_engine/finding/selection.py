"""Choosing sentences from their scores: length, repeats and order, for every method."""

import math
from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.finding.ranker.coverage import Coverage
from gistmill_engine.finding.ranker.model import Ranker, shipped
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.cohesion import is_filler, points_back
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options

# Each of these picks costs a pass over the text. A longer summary goes on in order of merit.
_CAREFUL_PICKS = 100

# A sentence's merit is its score times these, for `auto` alone.
_REDUNDANCY = 1.0
_NEAR_REPEAT, _AS_NEAR_REPEAT = 0.8, 0.05
_AS_OPENER, _AFTER_A_GAP = 0.3, 0.9
_COVERAGE = 0.75
# Once a stretch of the text has given two sentences, each further one makes the next less likely.
_STRETCH, _FAIR_SHARE, _CROWDING = 0.1, 2, 0.25

# Several sources should each be heard, so the others make way for one that has not been.
_ALREADY_HEARD = 0.4
# Room that is left over goes only to a sentence that is nearly as good as the best that remains.
_WORTH_THE_ROOM = 0.5
_FEWEST_WORDS = 5


class Balance(NamedTuple):
    """Each sentence's side (1, -1, or 0 for neither), and the share that side 1 should get."""

    sides: Integers
    positive_share: float


def select(
    analysis: Analysis,
    scores: Scores,
    options: Options,
    balance: Balance | None = None,
    model: Ranker | None = None,
) -> list[int]:
    """The chosen rows, in source order. `scores` run from 0 to 1. Validation gives a `model`."""
    open_rows = _candidates(analysis, scores)
    best = int(np.where(open_rows, scores, -1).argmax())
    if options.min_score is not None:
        least = options.min_score * (scores.max() or 1)
        chosen = np.flatnonzero(open_rows & (scores >= least)).tolist()
    else:
        weigher = _Weigher(analysis, scores, options, model)
        chosen = _fill(analysis, weigher, options, balance, open_rows)
    return sorted(chosen) or [best]


def _candidates(analysis: Analysis, scores: Scores) -> Flags:
    """No filler, and of the rows that say the same, the best; of equals, the first."""
    order = np.argsort(-scores, kind="stable")
    best = np.zeros(analysis.sentence_count, dtype=bool)
    best[order[np.unique(analysis.originals[order], return_index=True)[1]]] = True
    return best & ~is_filler(analysis)


def _fill(
    analysis: Analysis,
    weigher: "_Weigher",
    options: Options,
    balance: Balance | None,
    open_rows: Flags,
) -> list[int]:
    costs, budget = _budget(analysis, options, int(open_rows.sum()))
    whole = budget
    chosen: list[int] = []
    while len(chosen) < _CAREFUL_PICKS and (fitting := open_rows & (costs <= budget)).any():
        if balance:
            fitting = _on_the_side_due(fitting, chosen, balance)
        row = weigher.best(fitting, chosen)
        open_rows[row] = False
        if budget < whole / 2 and weigher.is_padding(row, too_long=open_rows & (costs > budget)):
            if weigher.is_auto:
                return chosen
            open_rows &= analysis.words >= _FEWEST_WORDS
            continue
        chosen.append(row)
        budget -= costs[row]
        weigher.add(row)
    rest = np.flatnonzero(open_rows & (costs <= budget))
    rest = rest[np.argsort(-weigher.merit[rest], kind="stable")]
    for row in (_interleaved(rest, balance) if balance else rest).tolist():
        if costs[row] <= budget:
            chosen.append(row)
            budget -= costs[row]
    return chosen


class _Weigher:
    """What each sentence would add to those chosen so far. A classic method's scores stand."""

    def __init__(
        self, analysis: Analysis, scores: Scores, options: Options, model: Ranker | None
    ) -> None:
        self._analysis = analysis
        self._as_opener = _AFTER_A_GAP if options.query else _AS_OPENER
        self.is_auto = options.method == "auto"
        self._scores, self._fresh = scores, np.ones(len(scores))
        # A query asks for one part of the text. Otherwise a summary should span it.
        self._crowding = 0 if options.query else _CROWDING
        self._crowd, self._picks = np.zeros(len(scores)), 0
        self._turns = np.ones(len(scores))
        self._as_heard = 1 if options.query else _ALREADY_HEARD
        # Where every word is paid for, what counts is how much each adds.
        by_the_word = self.is_auto and (options.words or options.seconds) and not options.query
        self._coverage = (
            Coverage(analysis, model or shipped())
            if by_the_word and analysis.language == "en"
            else None
        )
        self.merit = self._weigh()

    def best(self, among: Flags, chosen: list[int]) -> int:
        merit = np.where(among, self.merit, -1.0)
        # Only a sentence that would otherwise win is read, to see what it depends on.
        read: set[int] = set()
        while (row := int(merit.argmax())) not in read and self.is_auto and len(read) < 50:
            read.add(row)
            if row - 1 not in chosen and points_back(self._analysis, row):
                sources = self._analysis.sources
                follows = any(each < row and sources[each] == sources[row] for each in chosen)
                merit[row] *= _AFTER_A_GAP if follows else self._as_opener
        return row

    def is_padding(self, row: int, too_long: Flags) -> bool:
        """Whether the sentence would be there only because better ones no longer fit."""
        passed_over = self.merit.max(where=too_long, initial=0)
        if self._analysis.words[row] < _FEWEST_WORDS:
            return bool(too_long.any() if self.is_auto else passed_over > self.merit[row])
        return bool(self.is_auto and self.merit[row] < _WORTH_THE_ROOM * passed_over)

    def add(self, row: int) -> None:
        """Discounts what is like it: maximal marginal relevance (Carbonell and Goldstein 1998)."""
        if self.is_auto:
            likeness = self._analysis.likeness_to(row)
            left = np.where(
                likeness > _NEAR_REPEAT, _AS_NEAR_REPEAT, np.exp(-_REDUNDANCY * likeness)
            )
            self._fresh = np.minimum(self._fresh, left)
            distances = np.abs(np.arange(len(left)) - row) / (_STRETCH * len(left))
            self._crowd += np.exp(-distances)
            self._picks += 1
            self._turns[self._analysis.source_rows[self._analysis.sources[row]]] = self._as_heard
            if self._coverage:
                self._coverage.add(row)
            self.merit = self._weigh()

    def _weigh(self) -> Scores:
        excess = np.maximum(self._crowd - _FAIR_SHARE, 0) / max(self._picks / 10, 1)
        merit = self._scores * self._fresh * self._turns * np.exp(-self._crowding * excess)
        return merit * np.exp(_COVERAGE * self._coverage.gains()) if self._coverage else merit


def _on_the_side_due(fitting: Flags, chosen: list[int], balance: Balance) -> Flags:
    """Narrows the choice to the side that is furthest behind its share, if it has any left."""
    positive = np.count_nonzero(balance.sides[chosen] > 0)
    due = 1 if balance.positive_share * (len(chosen) + 1) - positive >= 0.5 else -1
    narrowed: Flags = fitting & (balance.sides == due)
    return narrowed if narrowed.any() else fitting


def _interleaved(rows: Integers, balance: Balance) -> Integers:
    """The same rows, with each side in its own order and coming up as often as its share."""
    turns = np.full(len(rows), np.inf)
    for side, share in ((1, balance.positive_share), (-1, 1 - balance.positive_share)):
        own = balance.sides[rows] == side
        turns[own] = (np.arange(own.sum()) + 0.5) / max(share, 1e-9)
    return rows[np.argsort(turns, kind="stable")]


def _budget(analysis: Analysis, options: Options, candidates: int) -> tuple[Scores, float]:
    """What each sentence costs, and how much there is to spend."""
    if options.words:
        return analysis.words.astype(float), options.words
    if options.seconds:
        return _durations(analysis), options.seconds
    if options.percent:
        count = math.ceil(round(candidates * options.percent / 100, 9))
    else:
        count = options.sentences or min(max(math.ceil(candidates / 5), 3), 12)
    return np.ones(analysis.sentence_count), count


def _durations(analysis: Analysis) -> Scores:
    if not all(document.cues for document in analysis.documents):
        raise GistmillError(
            "unsupported_option",
            "`seconds` needs a recording or subtitles. For other text use `words` or `sentences`.",
        )
    spans = zip(analysis.sources, analysis.starts.tolist(), analysis.ends.tolist(), strict=True)
    times = np.array([analysis.documents[source].times_of(*span) for source, *span in spans])
    return np.asarray(times[:, 1] - times[:, 0])
