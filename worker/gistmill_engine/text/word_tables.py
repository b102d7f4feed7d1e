"""A number for each of many words, looked up for a list of words at a time.

A large dictionary is seldom in the CPU's cache, and each word waits for memory several times over.
These two arrays are a fifth of its size, and take half the time.
"""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from gistmill_engine.arrays import Integers, Scores


class WordTable:
    """It knows words by their 64-bit hashes, which hold only in this process."""

    def __init__(self, words: Collection[str], values: Iterable[float], otherwise: float) -> None:
        hashes = _hashes(words)
        order = hashes.argsort()
        # The last place is for any hash above them all.
        self._hashes = np.append(hashes[order], np.iinfo(np.int64).max)
        self._values = np.append(np.fromiter(values, float, len(words))[order], otherwise)
        self._otherwise = otherwise

    def __call__(self, words: Sequence[str]) -> Scores:
        hashes = _hashes(words)
        places = self._hashes.searchsorted(hashes)
        return np.where(self._hashes[places] == hashes, self._values[places], self._otherwise)


def _hashes(words: Collection[str]) -> Integers:
    return np.fromiter(map(hash, words), np.int64, len(words))
