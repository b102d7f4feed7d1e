"""Grouping pieces of speech by voice.

A voice's embedding is noisier the less speech it is made from, so the cosine between two groups is
corrected for that (Spearman's correction for attenuation). What is left is near 1 for one voice,
whatever the room, the line or the model, since the noise is measured in the recording itself.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Scores
from gistmill_engine.readers.speech.speakers.pieces import Piece

_SAME_VOICE, _SURELY_SAME_VOICE = 0.66, 0.8
# A group of so many seconds is a speaker only if it is less like any larger one than this.
_SMALL_SECONDS, _SMALL_LIKENESS = (1.2, 3, 10), (0.3, 0.5, _SAME_VOICE)
# Laughter and noise make small groups too, and a longer recording has more of them.
_SHORT_RECORDING_SECONDS = 120
_LEAST_SECONDS = 0.7
_USUAL_NOISE_SECONDS = 1.0
_TRACK_WEIGHT = 0.2
_SHARPNESS = 15
# Merging compares every pair, so it takes this many pieces at a time.
_BLOCK = 400


def speaker_chances(pieces: Sequence[Piece], count: int | None) -> Scores:
    """A row for each piece and a column for each speaker, of whom there are at most `count`."""
    heard = [piece.embedding for piece in pieces if piece.embedding is not None]
    if not heard:
        return np.ones((len(pieces), 1))
    silent = np.zeros_like(heard[0])
    seconds = np.array([0 if piece.embedding is None else piece.seconds for piece in pieces])
    vectors = np.array([silent if piece.embedding is None else piece.embedding for piece in pieces])
    sums = vectors * seconds[:, None]
    chosen = seconds >= min(_LEAST_SECONDS, seconds.max())
    groups = _Groups(_noise_seconds(pieces), sums.shape[1])
    for start in range(0, int(chosen.sum()), _BLOCK):
        block = np.flatnonzero(chosen)[start : start + _BLOCK]
        groups.add(sums[block], seconds[block])
    voices = groups.voices(count)
    # A piece leans on the others that the segmentation model took for the same voice.
    _, tracks = np.unique([piece.track for piece in pieces], return_inverse=True)
    track_sums = np.zeros((tracks.max() + 1, sums.shape[1]))
    np.add.at(track_sums, tracks, sums)
    evidence = _unit(sums + _TRACK_WEIGHT * _unit(track_sums)[tracks])
    weights = np.exp(_SHARPNESS * evidence @ voices.T)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _noise_seconds(pieces: Sequence[Piece]) -> float:
    """How much speech gives an embedding that is half noise, going by neighbours in a track."""
    long = sorted((piece for piece in pieces if piece.seconds >= 1), key=lambda piece: piece.track)
    found = [
        (1 / max(float(one.embedding @ other.embedding), 0.2) - 1)
        * (one.seconds * other.seconds) ** 0.5
        for one, other in pairwise(long)
        if one.track == other.track and one.embedding is not None and other.embedding is not None
    ]
    return float(np.median([*found, _USUAL_NOISE_SECONDS]))


def _unit(vectors: Scores) -> Scores:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


class _Groups:
    def __init__(self, noise_seconds: float, size: int) -> None:
        self._noise_seconds = noise_seconds
        self._sums: Scores = np.zeros((0, size))
        self._seconds: Scores = np.zeros(0)

    def add(self, sums: Scores, seconds: Scores) -> None:
        self._sums = np.vstack([self._sums, sums])
        self._seconds = np.r_[self._seconds, seconds]
        self._merge(-np.inf, _BLOCK // 2)

    def voices(self, count: int | None) -> Scores:
        """A unit vector for each speaker."""
        sums, seconds = self._sums.copy(), self._seconds.copy()
        self._merge(_SAME_VOICE, 1)
        self._keep(self._speakers())
        if count and len(self._seconds) > count:
            self._merge(_SMALL_LIKENESS[1], count)
            self._keep(np.argsort(-self._seconds)[:count])
        elif count and len(self._seconds) < count:
            self._sums, self._seconds = sums, seconds
            self._part_into(count)
        return _unit(self._sums)

    def _part_into(self, count: int) -> None:
        """The groups as they were when last there were `count` of them that were not small."""
        self._merge(_SURELY_SAME_VOICE, count)
        best = 0.0, self._sums, self._seconds
        while len(self._seconds) >= count:
            largest = np.argsort(-self._seconds)[:count]
            if (least := min(self._sizes()[largest[-1]], _SMALL_SECONDS[1])) >= best[0]:
                best = least, self._sums[largest], self._seconds[largest]
            if len(self._seconds) == count:
                break
            self._merge(-np.inf, max(count, len(self._seconds) * 9 // 10))
        _, self._sums, self._seconds = best

    def _speakers(self) -> list[int]:
        limits = np.interp(self._sizes(), _SMALL_SECONDS, _SMALL_LIKENESS, left=-np.inf)
        voices = self._corrected(slice(None))
        first, *others = np.argsort(-self._seconds).tolist()
        speakers = [first]
        for group in others:
            if (voices[speakers] @ voices[group]).max() < limits[group]:
                speakers.append(group)
        return speakers

    def _sizes(self) -> Scores:
        """Each group's seconds, counting for less in a long recording."""
        scale = max(float(self._seconds.sum()) / _SHORT_RECORDING_SECONDS, 1) ** 0.5
        return np.asarray(self._seconds / scale)

    def _merge(self, least_likeness: float, fewest: int) -> None:
        voices = self._corrected(slice(None))
        likeness = voices @ voices.T
        np.fill_diagonal(likeness, -np.inf)
        is_left = np.ones(len(voices), bool)
        for _ in range(len(voices) - fewest):
            one, other = divmod(int(likeness.argmax()), len(voices))
            if likeness[one, other] < least_likeness:
                break
            self._sums[one] += self._sums[other]
            self._seconds[one] += self._seconds[other]
            voices[one], is_left[other] = self._corrected(one), False
            likeness[one] = likeness[:, one] = np.where(is_left, voices @ voices[one], -np.inf)
            likeness[other] = likeness[:, other] = likeness[one, one] = -np.inf
        self._keep(np.flatnonzero(is_left))

    def _corrected(self, groups: int | slice) -> Scores:
        noise = np.sqrt(1 + self._noise_seconds / self._seconds[groups])
        return np.asarray(_unit(self._sums[groups]) * np.expand_dims(noise, -1))

    def _keep(self, groups: NDArray[np.intp] | list[int]) -> None:
        self._sums, self._seconds = self._sums[groups], self._seconds[groups]
