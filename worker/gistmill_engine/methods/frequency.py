"""Word frequency: a short sentence scores the counts of its words, over the highest count."""

import numpy as np

from gistmill_engine.text.analysis import Analysis, Scores

_TOO_MANY_WORDS = 30


def score(analysis: Analysis) -> Scores:
    _, columns, counts, _ = analysis.entries
    totals = np.bincount(columns, counts)
    scores = analysis.sum_by_row(counts * totals[columns] / totals.max(initial=1))
    short = analysis.words < _TOO_MANY_WORDS
    return scores * short if short.any() else scores
