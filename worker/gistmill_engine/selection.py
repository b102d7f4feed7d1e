"""Choosing sentences from their scores: length, repeats and order, for every method."""

import math
from typing import NamedTuple

import numpy as np

from gistmill_engine.text.analysis import Analysis, Integers, Scores
from gistmill_engine.text.tokens import Flags
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options

_REDUNDANCY_PENALTY = 0.7
# Each of these picks costs a pass over the text. A longer summary goes on in order of merit.
_CAREFUL_PICKS = 100


class Balance(NamedTuple):
    """Each sentence's side (1, -1, or 0 for neither), and the share that side 1 should get."""

    sides: Integers
    positive_share: float


def select(
    analysis: Analysis, scores: Scores, options: Options, balance: Balance | None = None
) -> list[int]:
    """The chosen rows, in source order. `scores` run from 0 to 1."""
    open_rows = _best_of_repeats(analysis, scores)
    if options.min_score is not None:
        return [
            int(row)
            for row in np.flatnonzero(open_rows & (scores >= options.min_score * scores.max()))
        ]
    costs, budget = _budget(analysis, options)
    likeness = np.zeros(analysis.sentence_count)
    chosen: list[int] = []
    while len(chosen) < _CAREFUL_PICKS and (fitting := open_rows & (costs <= budget)).any():
        if balance:
            fitting = _on_the_side_due(fitting, chosen, balance)
        row = int(np.where(fitting, scores - _REDUNDANCY_PENALTY * likeness, -np.inf).argmax())
        chosen.append(row)
        open_rows[row] = False
        budget -= costs[row]
        if options.method == "auto":
            likeness = np.maximum(likeness, _likeness_to(analysis, row))
    rest = np.flatnonzero(open_rows & (costs <= budget))
    rest = rest[np.argsort((_REDUNDANCY_PENALTY * likeness - scores)[rest], kind="stable")]
    for row in (_interleaved(rest, balance) if balance else rest).tolist():
        if costs[row] <= budget:
            chosen.append(row)
            budget -= costs[row]
    return sorted(chosen) or [int(scores.argmax())]


def _best_of_repeats(analysis: Analysis, scores: Scores) -> Flags:
    """Of the rows that say the same, the one that scores highest; of equals, the first."""
    order = np.argsort(-scores, kind="stable")
    best = np.zeros(analysis.sentence_count, dtype=bool)
    best[order[np.unique(analysis.originals[order], return_index=True)[1]]] = True
    return best


def _likeness_to(analysis: Analysis, row: int) -> Scores:
    """Every sentence's cosine with this one."""
    entries = analysis.entries
    own = slice(entries.offsets[row], entries.offsets[row + 1])
    vector = np.zeros(len(analysis.terms))
    vector[entries.columns[own]] = analysis.weights[own]
    return analysis.sum_by_row(analysis.weights * vector[entries.columns])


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


def _budget(analysis: Analysis, options: Options) -> tuple[Scores, float]:
    """What each sentence costs, and how much there is to spend."""
    if options.words:
        return analysis.words.astype(float), options.words
    if options.seconds:
        return _durations(analysis), options.seconds
    candidates = int(analysis.distinct.sum())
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
