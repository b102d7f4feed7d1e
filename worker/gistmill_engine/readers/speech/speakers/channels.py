"""Telling the two parties of a call apart, where each has a channel."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.media.audio import LEVEL_SECONDS, Samples

# A stretch is on one side if that channel has this share of its power: 9 dB over the other.
_ONE_SIDED = 0.89
_MOSTLY, _LEAST_SECONDS = 0.7, 1


def right_shares(times: Sequence[tuple[float, float]], levels: Samples) -> NDArray[np.float64]:
    """For each stretch, the right channel's share of its power."""
    shares = []
    for start, end in times:
        first = min(int(start / LEVEL_SECONDS), len(levels) - 1)
        left, right = levels[first : max(round(end / LEVEL_SECONDS), first + 1)].sum(axis=0) + 1e-12
        shares.append(right / (left + right))
    return np.array(shares, np.float64)


def is_call(shares: NDArray[np.float64], seconds: NDArray[np.float64]) -> bool:
    """Whether most words are on one side, and each side has some."""
    left, right = seconds[shares < 1 - _ONE_SIDED].sum(), seconds[shares > _ONE_SIDED].sum()
    return bool(left + right >= _MOSTLY * seconds.sum() and min(left, right) >= _LEAST_SECONDS)
