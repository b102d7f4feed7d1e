"""A small feed-forward network, evaluated in NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.ranker.features import Features
from gistmill_engine.text.analysis import SENTENCES_AT_A_TIME

Matrix = NDArray[np.float32]

# Rows in one product. With more, BLAS wakes its threads, which triples a summary's CPU time.
_BATCH = 32


@dataclass(frozen=True)
class Network:
    inputs: list[str]
    # Each input's range in training. Outside it a network's answers are guesses.
    lowest: Matrix
    highest: Matrix
    weights: list[Matrix]
    biases: list[Matrix]

    def __call__(self, features: Features, count: int) -> Scores:
        if count > SENTENCES_AT_A_TIME:
            half = count // 2
            first, second = _part(features, slice(half)), _part(features, slice(half, None))
            return np.concatenate((self(first, half), self(second, count - half)))
        batches, size = -(-count // _BATCH), len(self.inputs)
        table = _filled(
            np.zeros((size, batches * _BATCH), np.float32), features, self.inputs, count
        )
        np.minimum(table, self.highest[:, None], out=table)
        np.maximum(table, self.lowest[:, None], out=table)
        layer: Matrix = table.reshape(size, batches, _BATCH).transpose(1, 2, 0)
        for weights, biases in zip(self.weights[:-1], self.biases, strict=False):
            layer = layer @ weights
            layer += biases
            np.maximum(layer, 0, out=layer)
        return np.asarray((layer @ self.weights[-1] + self.biases[-1]).ravel()[:count], dtype=float)


def table_of(features: Features, names: Sequence[str], count: int) -> Matrix:
    return _filled(np.empty((len(names), count), np.float32), features, names, count).T


def _part(features: Features, rows: slice) -> Features:
    return {
        name: values[rows] if isinstance(values, np.ndarray) else values
        for name, values in features.items()
    }


def _filled(table: Matrix, features: Features, names: Sequence[str], count: int) -> Matrix:
    part = table[:, :count]
    for index, name in enumerate(names):
        part[index] = features[name]
    return table
