"""Choosing sentences from their scores: length, repeats and order, for every method."""

import math
from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.finding.methods import weigher_for
from gistmill_engine.finding.weighing import Weigher
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.cohesion import is_filler
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options

# Each of these picks costs a pass over the text. A longer summary goes on in order of merit.
_CAREFUL_PICKS = 100


class Balance(NamedTuple):
    """Each sentence's side (1, -1, or 0 for neither), and the share that side 1 should get."""

    sides: Integers
    positive_share: float


def select(
    analysis: Analysis,
    scores: Scores,
    options: Options,
    balance: Balance | None = None,
    weigher: Weigher | None = None,
) -> list[int]:
    """The chosen rows, in source order. `scores` run from 0 to 1."""
    open_rows = _candidates(analysis, scores)
    if options.min_score is not None:
        least = options.min_score * (scores.max() or 1)
        chosen = np.flatnonzero(open_rows & (scores >= least)).tolist()
        if balance:
            # The threshold says how many sentences there are, and each side gets its share.
            by_score = np.flatnonzero(open_rows)[np.argsort(-scores[open_rows], kind="stable")]
            chosen = _interleaved(by_score, balance)[: len(chosen)].tolist()
    else:
        weigher = weigher or weigher_for(analysis, scores, options)
        chosen = _fill(analysis, weigher, options, balance, open_rows.copy())
    return sorted(chosen) or [int(np.where(open_rows, scores, -1).argmax())]


def _candidates(analysis: Analysis, scores: Scores) -> Flags:
    """No filler, and of the rows that say the same, the best; of equals, the first."""
    best = analysis.distinct
    if np.count_nonzero(best) < len(best):
        order, best = np.argsort(-scores, kind="stable"), np.zeros_like(best)
        best[order[np.unique(analysis.originals[order], return_index=True)[1]]] = True
    return best & ~is_filler(analysis)


def _fill(
    analysis: Analysis,
    weigher: Weigher,
    options: Options,
    balance: Balance | None,
    open_rows: Flags,
) -> list[int]:
    costs, budget = _budget(analysis, options, int(np.count_nonzero(open_rows)))
    whole = budget
    is_counted = options.sentences or options.percent
    if not is_counted:
        open_rows &= weigher.worth_saying()
    chosen: list[int] = []
    cheapest, dearest = costs[costs.argmin()], costs[costs.argmax()]
    while len(chosen) < _CAREFUL_PICKS and budget >= cheapest:
        fitting = open_rows if budget >= dearest else open_rows & (costs <= budget)
        if not np.count_nonzero(fitting):
            break
        if balance:
            fitting = _on_the_side_due(fitting, chosen, balance)
        row = weigher.best(fitting, chosen)
        open_rows[row] = False
        if not is_counted and weigher.is_better_unsaid(row):
            continue
        is_tight = budget < min(whole / 2, dearest)
        if is_tight and weigher.is_padding(row, too_long=open_rows & (costs > budget)):
            open_rows &= weigher.still_worth_trying()
            continue
        needed = weigher.needs(row)
        together = [row] if needed is None or needed in chosen else [needed, row]
        if sum(map(costs.item, together)) > budget:
            # An answer to a query is better given alone than not at all.
            together = [row] if options.query else []
        for each in together:
            open_rows[each] = False
            chosen.append(each)
            budget -= costs[each]
            if budget >= cheapest:
                weigher.add(each)
    if len(chosen) < _CAREFUL_PICKS:
        return chosen
    rest = np.flatnonzero(open_rows & (costs <= budget))
    rest = rest[np.argsort(-weigher.merit[rest], kind="stable")]
    for row in (_interleaved(rest, balance) if balance else rest).tolist():
        if costs[row] <= budget:
            chosen.append(row)
            budget -= costs[row]
    return chosen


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
    if not all(document.cues or not document.blocks for document in analysis.documents):
        raise GistmillError(
            "unsupported_option",
            "`seconds` needs a recording or subtitles. For other text use `words` or `sentences`.",
        )
    spans = zip(analysis.sources, analysis.starts.tolist(), analysis.ends.tolist(), strict=True)
    times = np.array([analysis.documents[source].times_of(*span) for source, *span in spans])
    return np.asarray(times[:, 1] - times[:, 0])
