"""The first sentences. Several sources take turns."""

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.text.analysis import Analysis


def score(analysis: Analysis, context: Context) -> Scores:
    rows = np.arange(analysis.sentence_count)
    return 1 / (1 + rows - np.searchsorted(analysis.sources, analysis.sources))
