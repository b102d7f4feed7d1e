"""The kinds of array that the engine passes around, and two things it often does with them."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float64]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]


def share_of_best(scores: Scores) -> Scores:
    return np.asarray(scores / max(scores.max(initial=0), 1e-12))


def earlier_uses(values: Integers) -> Integers:
    """How many of the values before each one are equal to it."""
    order = np.argsort(values, kind="stable")
    uses = np.empty_like(order)
    uses[order] = np.arange(len(values)) - values[order].searchsorted(values[order])
    return uses
