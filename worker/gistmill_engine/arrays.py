"""The kinds of array that the engine passes around, and what it often does with them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

_MOST_DENSE_CELLS = 50_000


def share_of_best(scores: Scores) -> Scores:
    return np.asarray(scores / max(np.maximum.reduce(scores, initial=0), 1e-12))


def probability(log_odds: NDArray[Any] | float) -> Scores:
    """The logistic function, in a form that cannot overflow."""
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def earlier_uses(values: Integers) -> Integers:
    """How many of the values before each one are equal to it."""
    order = np.argsort(values, kind="stable")
    uses = np.empty_like(order)
    uses[order] = np.arange(len(values)) - values[order].searchsorted(values[order])
    return uses


def matrix(values: Scores, rows: Integers, columns: Integers, shape: tuple[int, int]) -> Any:
    """For products. A small one is dense, which is as quick and spares the import of SciPy."""
    if shape[0] * shape[1] > _MOST_DENSE_CELLS:
        from scipy.sparse import csr_array

        return csr_array((values, (rows, columns)), shape)
    dense = np.zeros(shape)
    dense[rows, columns] = values
    return dense


def runs_in(values: Integers) -> tuple[Integers, Integers]:
    """Where each run of equal values starts, and its length."""
    edges = np.empty(len(values) + 1, dtype=bool)
    edges[0] = edges[-1] = True
    np.not_equal(values[1:], values[:-1], out=edges[1:-1])
    starts = edges.nonzero()[0]
    return starts[:-1], starts[1:] - starts[:-1]


def grouped(keys: Integers) -> tuple[Integers, Integers, Integers]:
    """Each distinct key's first place, each key's index among those, and their counts.

    As `np.unique` gives them, in half the time, since it needs no stable sort.
    """
    order = keys.argsort()
    starts, counts = runs_in(keys[order])
    groups = np.empty_like(order)
    groups[order] = np.arange(len(starts)).repeat(counts)
    return np.minimum.reduceat(order, starts), groups, counts
