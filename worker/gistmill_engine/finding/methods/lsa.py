"""Latent semantic analysis (Steinberger and Ježek 2004).

A sentence scores its length in the space of the strongest singular vectors of the TF-IDF matrix.
"""

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.text.analysis import Analysis

_MAX_DIMENSIONS = 5
# Spare directions make the wanted ones converge sooner. Up to this many sentences, all is exact.
_DIRECTIONS = 16
_ROUNDS = 12


def score(analysis: Analysis, context: Context) -> Scores:
    weights = analysis.matrix_of(analysis.entries.counts * analysis.idf[analysis.entries.columns])
    transposed = weights.T
    # Subspace iteration takes a fixed time and cannot fail, as ARPACK can on repetitive text.
    basis = np.random.default_rng(42).standard_normal((analysis.sentence_count, _DIRECTIONS))
    for _ in range(_ROUNDS):
        basis = weights @ (transposed @ (weights @ (transposed @ basis)))
        basis = np.linalg.qr(basis).Q
    projected = transposed @ basis
    squares, rotation = np.linalg.eigh(projected.T @ projected)
    # The paper keeps the singular values of at least half the largest. Equal ones stay together.
    least = max(squares[-1] / 4, squares[-_MAX_DIMENSIONS:][0]) * (1 - 1e-9)
    kept = squares >= least
    return np.asarray(np.sqrt((basis @ rotation[:, kept]) ** 2 @ squares[kept]))
