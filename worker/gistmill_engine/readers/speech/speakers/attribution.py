"""Giving each word its speaker."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.paths import best_path
from gistmill_engine.readers.speech.speakers.pieces import Piece
from gistmill_engine.text.blocks import ends_sentence

# The seconds of speech that must be another's for the speaker to change there.
_WITHIN_PHRASE, _AFTER_PHRASE, _AFTER_LONG_PAUSE, _AFTER_SENTENCE = 0.5, 0.25, 0.1, 0.05
_STRAY_WORD = 0.4
_PAUSE_SECONDS, _LONG_PAUSE_SECONDS = 0.2, 1
_LONGEST_WORD_SECONDS = 1


def seconds_spoken(words: Sequence[Spoken], pieces: Sequence[Piece], chances: Scores) -> Scores:
    """For each word and each speaker, how much of the word's time that speaker talks."""
    starts, ends = np.array([word[1:] for word in words]).T
    latest_ends = np.maximum.accumulate(ends)
    spoken = np.zeros((len(words), chances.shape[1]))
    for piece, chance in zip(pieces, chances, strict=True):
        within = slice(
            latest_ends.searchsorted(piece.start_time), starts.searchsorted(piece.end_time)
        )
        shared = np.minimum(ends[within], piece.end_time) - starts[within].clip(piece.start_time)
        spoken[within] += shared.clip(0, _LONGEST_WORD_SECONDS)[:, None] * chance
    return spoken


def attribute(words: Sequence[Spoken], spoken: Scores) -> list[int]:
    """Word times are rough and people talk over each other, so a sentence tends to stay whole."""
    costs = np.array([0, *(_change_cost(*pair) for pair in pairwise(words))])
    # A change one word from a sentence's end is far more often that word's timing being off.
    ends = np.flatnonzero(costs == _AFTER_SENTENCE)
    beside = np.r_[ends - 1, ends + 1].clip(max=len(costs) - 1)
    costs[beside[costs[beside] > _AFTER_LONG_PAUSE]] += _STRAY_WORD
    return best_path(spoken, costs)


def _change_cost(before: Spoken, after: Spoken) -> float:
    pause = after.start_time - before.end_time
    if ends_sentence(before.text):
        return _AFTER_SENTENCE
    if pause >= _LONG_PAUSE_SECONDS:
        return _AFTER_LONG_PAUSE
    return _AFTER_PHRASE if pause >= _PAUSE_SECONDS or before.text[-1:] == "," else _WITHIN_PHRASE
