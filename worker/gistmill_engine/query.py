"""Turning any method's scores toward a query."""

import numpy as np

from gistmill_engine.text.analysis import Analysis, Scores

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75


def focus(analysis: Analysis, scores: Scores, query: str) -> Scores:
    """Scores from 0 to 1. They stay as they are if the text has none of the query's terms."""
    matches = bm25(analysis, query)
    if not matches.any():
        return scores
    focused = matches / matches.max() + 0.3 * scores
    return np.asarray(focused / focused.max())


def bm25(analysis: Analysis, query: str) -> Scores:
    """Okapi BM25 (Robertson and Zaragoza 2009), with each sentence as a document."""
    rows, columns, counts, _ = analysis.entries
    asked = analysis.columns_of(query)
    spread = analysis.sentence_frequency[asked]
    idf = np.zeros(len(analysis.terms))
    idf[asked] = np.log1p((analysis.sentence_count - spread + 0.5) / (spread + 0.5))
    lengths = analysis.lengths[rows] / max(analysis.lengths.mean(), 1e-9)
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths)
    return analysis.sum_by_row(idf[columns] * counts * (_SATURATION + 1) / (counts + damping))
