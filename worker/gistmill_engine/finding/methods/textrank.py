"""TextRank (Mihalcea and Tarau 2004): PageRank over the TF-IDF cosines between sentences."""

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.text.analysis import Analysis

_DAMPING = 0.85
_TOLERANCE = 1e-10
# Each round shrinks the error by the damping at least, so this is past the tolerance.
_MAX_ROUNDS = 150


def score(analysis: Analysis, context: Context) -> Scores:
    count = analysis.sentence_count
    degrees = analysis.likeness_to_others(np.ones(count))
    shares = np.divide(_DAMPING, degrees, out=np.zeros(count), where=degrees > 0)
    ranks = np.full(count, 1 / count)
    for _ in range(_MAX_ROUNDS):
        previous, ranks = ranks, analysis.likeness_to_others(ranks * shares)
        # Random jumps, and the rank of unlinked sentences, go to every sentence alike.
        ranks += (1 - ranks.sum()) / count
        if np.abs(ranks - previous).sum() < _TOLERANCE:
            break
    return ranks
