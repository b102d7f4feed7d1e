"""Luhn (1958): a sentence scores its best cluster of frequent words.

A cluster scores the square of its frequent words, over all the words that it spans.
"""

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.text.analysis import Analysis

_MAX_GAP = 4
# In a long text nearly every term is repeated, so only this many count, and those tied with them.
_FREQUENT_TERMS = 100


def score(analysis: Analysis, context: Context) -> Scores:
    tokens, scores = analysis.tokens, np.zeros(analysis.sentence_count)
    places = np.flatnonzero(tokens.columns >= 0)
    totals = np.bincount(tokens.columns[places], minlength=1)
    places = places[totals[tokens.columns[places]] >= max(np.sort(totals)[-_FREQUENT_TERMS:][0], 2)]
    rows = tokens.rows[places]
    apart = (np.diff(rows, prepend=-1) > 0) | (np.diff(places, prepend=0) > _MAX_GAP + 1)
    firsts = np.flatnonzero(apart)
    sizes = np.diff(firsts, append=len(places))
    spans = places[firsts + sizes - 1] - places[firsts] + 1
    np.maximum.at(scores, rows[firsts], sizes**2 / spans)
    return scores
