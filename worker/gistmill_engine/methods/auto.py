"""The default: closeness to the whole text, and a prior for early sentences."""

import numpy as np

from gistmill_engine.text.analysis import Analysis, Scores


def score(analysis: Analysis) -> Scores:
    centrality = analysis.vectors @ analysis.vectors.sum(axis=0)
    position = np.arange(analysis.sentence_count) - np.searchsorted(
        analysis.sources, analysis.sources
    )
    return np.asarray(centrality / max(centrality.max(), 1e-12) + 1 / np.sqrt(position + 1))
