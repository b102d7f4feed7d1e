"""Word frequency: a short sentence scores the counts of its words, over the highest count."""

import numpy as np

from gistmill_engine.text.analysis import Analysis, Scores

_TOO_MANY_WORDS = 30


def score(analysis: Analysis) -> Scores:
    totals = analysis.counts.sum(axis=0)
    scores = np.asarray(analysis.counts @ totals / totals.max(initial=1))
    short = analysis.words < _TOO_MANY_WORDS
    return scores * short if short.any() else scores
