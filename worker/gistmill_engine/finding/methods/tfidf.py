"""Sentence-level TF-IDF: each sentence is a document of its own."""

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.text.analysis import Analysis


def score(analysis: Analysis, context: Context) -> Scores:
    idf = np.log10(analysis.sentence_count / analysis.sentence_frequency)
    totals = analysis.sum_by_row(analysis.entries.counts * idf[analysis.entries.columns])
    return totals / np.maximum(analysis.lengths, 1)
