"""Naive Bayes on TF-IDF features: how likely a sentence is to be an important one."""

import numpy as np

from gistmill_engine.arrays import Scores, probability
from gistmill_engine.context import Context
from gistmill_engine.models import trained
from gistmill_engine.text.analysis import Analysis


def score(analysis: Analysis, context: Context) -> Scores:
    model = trained.load("naive_bayes")
    log_odds = np.array([model["terms"].get(term, 0.0) for term in analysis.terms])
    evidence = analysis.sum_by_row(analysis.weights * log_odds[analysis.entries.columns])
    return probability(model["prior"] + evidence)
