"""Fitting a Network by Adam, on batches that keep each text's rows together."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Integers, probability
from gistmill_engine.finding.ranker.network import Matrix, Network

_BATCH_ROWS = 1500
_LEARNING_RATE = 4e-3
_WEIGHT_DECAY = 0.4


class Group(NamedTuple):
    """One text's rows, what should be predicted for each, and how much the text counts."""

    table: Matrix
    targets: NDArray[Any]
    weight: float


# From outputs, targets and where each group starts, to the loss's slope at each output.
Slope = Callable[[Matrix, Matrix, Integers], Matrix]


def logistic_slope(outputs: Matrix, targets: Matrix, starts: Integers) -> Matrix:
    """Each row is a yes or a no."""
    return np.asarray(probability(outputs) - targets, dtype=np.float32)


def listwise_slope(outputs: Matrix, targets: Matrix, starts: Integers) -> Matrix:
    """ListNet (Cao et al. 2007): the softmax of a group's outputs should equal its targets."""
    sizes = np.diff(starts, append=len(outputs))
    raised = np.exp(outputs - np.repeat(np.maximum.reduceat(outputs, starts), sizes))
    return np.asarray(raised / np.repeat(np.add.reduceat(raised, starts), sizes) - targets)


def fit(
    inputs: list[str],
    groups: Sequence[Group],
    slope: Slope,
    hidden: Sequence[int],
    steps: int,
    seed: int,
) -> Network:
    chance = np.random.default_rng(seed)
    # Drawing a text as often as it counts shows rare kinds in every batch.
    odds = np.array([group.weight for group in groups])
    odds /= odds.sum()
    tables = (groups[index].table for index in chance.choice(len(groups), 2000, p=odds))
    sample = np.concatenate([chance.choice(table, 40) for table in tables])
    lowest, highest = np.quantile(sample, [0.0002, 0.9998], axis=0).astype(np.float32)
    mean, scale = sample.mean(axis=0), sample.std(axis=0) + np.float32(0.02)
    sizes = [len(inputs), *hidden, 1]
    weights = [chance.normal(0, a**-0.5, (a, b)).astype(np.float32) for a, b in pairwise(sizes)]
    biases = [np.zeros(size, dtype=np.float32) for size in sizes[1:]]
    adam = _Adam(weights + biases)
    per_batch = max(round(_BATCH_ROWS / (odds @ [len(group.table) for group in groups])), 8)
    for step, drawn in enumerate(chance.choice(len(groups), (steps, per_batch), p=odds)):
        batch = [groups[index] for index in drawn]
        table = np.concatenate([group.table for group in batch]).clip(lowest, highest)
        layers = [(table - mean) / scale]
        for matrix, bias in zip(weights[:-1], biases, strict=False):
            layers.append(np.maximum(layers[-1] @ matrix + bias, 0))
        outputs = (layers[-1] @ weights[-1] + biases[-1])[:, 0]
        starts = np.cumsum([0, *(len(group.table) for group in batch[:-1])])
        error = slope(outputs, np.concatenate([group.targets for group in batch]), starts)[:, None]
        weight_slopes, bias_slopes = [], []
        for depth in reversed(range(len(weights))):
            weight_slopes.append(layers[depth].T @ error)
            bias_slopes.append(error.sum(axis=0))
            if depth:
                error = (error @ weights[depth].T) * (layers[depth] > 0)
        rate = _LEARNING_RATE * min((step + 1) / 30, 1 - step / steps)
        adam.step(weight_slopes[::-1] + bias_slopes[::-1], rate)
        for matrix in weights:
            matrix *= 1 - rate * _WEIGHT_DECAY
    # The first layer takes over the scaling of the inputs.
    biases[0] -= (mean / scale) @ weights[0]
    weights[0] /= scale[:, None]
    return Network(inputs, lowest, highest, weights, biases)


class _Adam:
    """Kingma and Ba 2015."""

    def __init__(self, parameters: list[Matrix]) -> None:
        self._parameters = parameters
        self._means = [np.zeros_like(each) for each in parameters]
        self._squares = [np.zeros_like(each) for each in parameters]
        self._steps = 0

    def step(self, slopes: list[Matrix], rate: float) -> None:
        self._steps += 1
        rate *= (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for parameter, slope, mean, square in zip(
            self._parameters, slopes, self._means, self._squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            parameter -= rate * mean / (np.sqrt(square) + 1e-8)
