"""A small feed-forward network, evaluated in NumPy."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.ranker.features import Features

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
        batches = -(-count // _BATCH)
        layer: Matrix = np.zeros((batches * _BATCH, len(self.inputs)), dtype=np.float32)
        layer[:count] = table_of(features, self.inputs, count)
        layer = layer.reshape(batches, _BATCH, len(self.inputs))
        np.minimum(layer, self.highest, out=layer)
        np.maximum(layer, self.lowest, out=layer)
        for weights, biases in zip(self.weights[:-1], self.biases, strict=False):
            layer = layer @ weights
            layer += biases
            np.maximum(layer, 0, out=layer)
        return np.asarray((layer @ self.weights[-1] + self.biases[-1]).ravel()[:count], dtype=float)


def table_of(features: Features, names: Sequence[str], count: int) -> Matrix:
    table = np.empty((len(names), count), dtype=np.float32)
    for index, name in enumerate(names):
        table[index] = features[name]
    return table.T
