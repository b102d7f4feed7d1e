"""Logistic regression on named features, which the sentiment and minutes models share."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from gistmill_engine.arrays import Scores


def matrix(examples: Sequence[Collection[str]], names: Sequence[str]) -> csr_array:
    """A row for each example, with a 1 for each of the named features that it has."""
    index = {name: column for column, name in enumerate(names)}
    rows = [sorted(index[name] for name in example if name in index) for example in examples]
    offsets = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((column for row in rows for column in row), np.int64)
    return csr_array((np.ones(len(columns)), columns, offsets), shape=(len(rows), len(names)))


def fit(table: csr_array, truths: Scores, importance: Scores, penalty: float) -> Scores:
    """A weight for each column. To penalize a column less, scale it up."""

    def loss(weights: Scores) -> tuple[float, Scores]:
        odds = table @ weights
        misfit = importance @ (np.logaddexp(0, odds) - truths * odds)
        slope = table.T @ (importance * (expit(odds) - truths))
        return misfit + penalty * (weights @ weights) / 2, slope + penalty * weights

    start = np.zeros(table.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-7).x)


def worth_keeping(weights: Mapping[str, float], least: float) -> dict[str, float]:
    return {name: round(float(w), 2) for name, w in weights.items() if abs(w) >= least}
