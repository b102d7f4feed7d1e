"""Labelling a sequence when a change of label has a cost (Viterbi's algorithm)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def best_path(merits: NDArray[Any], change_costs: NDArray[Any]) -> list[int]:
    """A column for each row. `change_costs[n]` is paid if row n's is not that of the row before."""
    totals = np.zeros(merits.shape[1])
    came_from = np.empty(merits.shape, np.int32)
    columns = np.arange(merits.shape[1])
    for row, (merit, cost) in enumerate(zip(merits, change_costs, strict=True)):
        best = totals.argmax()
        came_from[row] = np.where(totals >= totals[best] - cost, columns, best)
        totals = np.maximum(totals, totals[best] - cost) + merit
    path = [int(totals.argmax())]
    for row in range(len(merits) - 1, 0, -1):
        path.append(int(came_from[row, path[-1]]))
    return path[::-1]
