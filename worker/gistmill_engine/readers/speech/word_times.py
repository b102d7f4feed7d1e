"""Correcting Whisper's word times, which know nothing of pauses, so that a cut clips no word."""

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.media.audio import SAMPLE_RATE, Samples
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.voice import FRAME_SECONDS, Window
from gistmill_engine.text.blocks import ends_sentence

# The voice detector is late to hear a word start, and may miss a soft ending: by at least, and
# at most, this much.
_LEAST_LAG, _MOST_LAG = 0.08, 0.4
# Silence has this share of speech's power, or less: 30 dB down.
_HUSH = 0.001
# How far a pause may be from where Whisper has the gap between two words, by what is in the gap.
_REACH, _COMMA_REACH, _SENTENCE_REACH = 0.15, 0.3, 0.45
_SHORTEST_WORD = 0.04
_STEP_SAMPLES = 256


def most_speech_in_one_word(words: list[Spoken], window: Window) -> float:
    """In seconds. Where the decoder skipped a passage, one word seems to last through it."""
    starts = [0, *(word.start_time for word in words), window.seconds]
    spoken = np.r_[0, np.cumsum(window.voiced)] * FRAME_SECONDS
    return float(np.diff(np.interp(starts, np.arange(len(spoken)) * FRAME_SECONDS, spoken)).max())


def fit_to_pauses(words: list[Spoken], window: Window) -> list[Spoken]:
    if not words:
        return []
    pauses = window.pauses() * FRAME_SECONDS
    # Gap n is before word n: from the end of one word to the start of the next.
    gaps = np.array(
        [[0, *(word.end_time for word in words)], [*(word.start_time for word in words), np.inf]]
    ).T
    is_bare = np.array([word.text[-1:].isalnum() for word in words])
    is_between_sentences = np.array([True, *(ends_sentence(own.text) for own in words[:-1]), True])
    reach = np.r_[0, np.where(is_bare, _REACH, _COMMA_REACH)]
    reach[is_between_sentences] = _SENTENCE_REACH
    fitted = gaps.copy()
    fitted[0, 1], fitted[-1, 0] = 0, window.seconds
    longest, hush = np.zeros(len(gaps)), _HUSH * float(np.mean(window.samples**2))
    for start, end in pauses.tolist():
        distance = np.maximum(np.maximum(gaps[:, 0] - end, start - gaps[:, 1]), 0) - reach
        # With no punctuation to take a pause, Whisper counts it as the start of the next word.
        middle = (start + end) / 2
        distance[:-1][is_bare & (gaps[:-1, 1] < middle) & (middle < gaps[1:, 0])] = -np.inf
        gap = 0 if start == 0 else -1 if end >= window.seconds else int(distance.argmin())
        if (gap <= 0 or distance[gap] <= 0) and end - start > longest[gap]:
            longest[gap] = end - start
            fitted[gap] = _silence_in(window, start, end, hush)
    for gap in range(1, len(words)):
        if not longest[gap] and is_between_sentences[gap]:
            times, power = _power(window, gaps[gap, 0] - 0.05, gaps[gap, 1] + 0.2)
            fitted[gap] = times[power.argmin()]
    timed, previous_end = [], 0.0
    for word, start, end in zip(words, fitted[:-1, 1], fitted[1:, 0], strict=True):
        start = max(start, previous_end)
        previous_end = max(end, start + _SHORTEST_WORD)
        timed.append(Spoken(word.text, start, previous_end))
    return timed


def _silence_in(window: Window, start: float, end: float, hush: float) -> tuple[float, float]:
    """Where the sound before a pause has died away, and where the sound after it sets in."""
    times, power = _power(window, start - _LEAST_LAG if start else 0, end)
    silent = times[power <= max(hush, 4 * power.min())]
    first = min(max(silent[0], start + _LEAST_LAG), start + _MOST_LAG, silent[-1])
    last = max(min(silent[-1] - _SHORTEST_WORD, end - _LEAST_LAG), end - _MOST_LAG)
    return first, max(last, first if start else 0)


def _power(window: Window, start: float, end: float) -> tuple[NDArray[np.float64], Samples]:
    """The times of short steps from `start` to `end`, and the sound's power in each."""
    steps, rate = window.frames.reshape(-1, _STEP_SAMPLES), SAMPLE_RATE / _STEP_SAMPLES
    first = min(max(int(start * rate), 0), len(steps) - 1)
    power = np.mean(steps[first : max(int(end * rate), first + 1)] ** 2, axis=1)
    return (first + 0.5 + np.arange(len(power))) / rate, power
