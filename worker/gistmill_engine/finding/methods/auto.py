"""The default: a trained ranker, less what would read badly in a summary."""

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.finding.ranker.flaws import flaws
from gistmill_engine.finding.ranker.model import reading_of
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.finding.ranker.revisions import revisions
from gistmill_engine.finding.ranker.variety import VarietyWeigher
from gistmill_engine.text.analysis import Analysis

WEIGHER = VarietyWeigher
_REVISED = 4


def score(analysis: Analysis, context: Context) -> Scores:
    outline = Outline(analysis)
    return from_ranks(outline, reading_of(analysis, outline).ranks)


def from_ranks(outline: Outline, ranks: Scores) -> Scores:
    ranks = ranks - flaws(outline)
    # A sentence that is quoted again, as in a thread, is taken from where it was first said.
    originals = outline.originals
    np.maximum.at(ranks, originals, ranks.copy())
    for plan, revision in revisions(outline.analysis).items():
        ranks[revision] = max(ranks[revision], ranks[plan])
        ranks[plan] = min(ranks[plan], float(np.median(ranks))) - _REVISED
    # The square root of the odds against the best, which spreads a text's scores over 0 to 1.
    return np.asarray(np.exp((ranks - ranks.max()) / 2))
