"""Cutting sound into pieces that each have one voice, and describing that voice."""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.media.audio import SAMPLE_RATE, Samples
from gistmill_engine.readers.speech.speakers.networks import (
    CHUNK_SECONDS,
    FIRST_STEP_TIME,
    STEP_SECONDS,
    Networks,
)

# Shorter pieces say less of a voice, and longer ones may hide a change that the model missed.
_LONGEST_SECONDS = 2
_LEAST_SECONDS = 0.3
_BRIDGED_STEPS = round(0.25 / STEP_SECONDS)
_ALIKE = 0.4
_PROBE_REACH, _PROBE_STEP = round(0.5 / STEP_SECONDS), round(0.35 / STEP_SECONDS)


class Piece(NamedTuple):
    start_time: float
    end_time: float
    # Pieces of a chunk that seem to have the same voice share this. It is unique to the chunk.
    track: int
    # How much of it nobody talks over, which is the part that `embedding` describes.
    seconds: float
    embedding: Samples | None


def find_pieces(chunk: Samples, number: int, networks: Networks) -> list[Piece]:
    """`chunk` is the recording's stretch of that number, from 0."""
    start_time = number * CHUNK_SECONDS
    talking = networks.talking(chunk)
    is_alone = talking.sum(axis=1) == 1
    step = round(STEP_SECONDS * SAMPLE_RATE)
    steps = np.resize(chunk[round(FIRST_STEP_TIME * SAMPLE_RATE) :], (len(talking), step))

    @cache
    def piece(person: int, first: int, last: int) -> Piece:
        samples = steps[first:last][(talking[:, person] & is_alone)[first:last]].ravel()
        seconds = len(samples) / SAMPLE_RATE
        embedding = networks.embedding(samples) if seconds >= _LEAST_SECONDS else None
        start, end = (start_time + FIRST_STEP_TIME + at * STEP_SECONDS for at in (first, last))
        return Piece(start, end, number * talking.shape[1] + person, seconds, embedding)

    pieces = []
    for person, is_talking in enumerate(talking.T):
        for cuts in _even_cuts(is_talking):
            for index in range(1, len(cuts) - 1):
                cuts[index] = _best_cut(partial(piece, person), *cuts[index - 1 : index + 2])
            pieces += [piece(person, first, last) for first, last in pairwise(cuts)]
    return pieces


def _even_cuts(is_talking: NDArray[np.bool_]) -> Iterator[list[int]]:
    """For each run of speech, the steps at which its pieces start, and the one at which it ends."""
    steps = np.flatnonzero(is_talking)
    for run in np.split(steps, np.flatnonzero(np.diff(steps) > _BRIDGED_STEPS) + 1):
        if len(run):
            first, last = run[0], run[-1] + 1
            count = math.ceil((last - first) * STEP_SECONDS / _LONGEST_SECONDS)
            yield np.linspace(first, last, count + 1).astype(int).tolist()


def _best_cut(piece: Callable[[int, int], Piece], first: int, cut: int, last: int) -> int:
    """The segmentation model misses a change with no pause. If the voice changes, find where."""
    before, after = piece(first, cut).embedding, piece(cut, last).embedding
    if before is None or after is None or before @ after >= _ALIKE:
        return cut
    middles = range(first + _PROBE_REACH, last - _PROBE_REACH + 1, _PROBE_STEP)
    probes = (piece(at - _PROBE_REACH, at + _PROBE_REACH).embedding for at in middles)
    leanings = [0 if probe is None else probe @ (before - after) for probe in probes]
    if len(leanings) < 3:
        return cut
    middle = (max(leanings) + min(leanings)) / 2
    return middles[int(np.cumsum(np.array(leanings) - middle)[:-1].argmax())] + _PROBE_STEP // 2
