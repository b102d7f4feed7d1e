"""Word frequency: a short sentence scores the counts of its words, over the highest count."""

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.text.analysis import Analysis

_TOO_MANY_WORDS = 30


def score(analysis: Analysis, context: Context) -> Scores:
    _, columns, counts, _ = analysis.entries
    totals = analysis.sum_by_term(counts)
    scores = analysis.sum_by_row(counts * totals[columns] / totals.max(initial=1))
    short = analysis.words < _TOO_MANY_WORDS
    return scores * short if short.any() else scores
