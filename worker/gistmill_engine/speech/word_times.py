"""Correcting Whisper's word times, which know nothing of pauses, so that a cut clips no word."""

import numpy as np

from gistmill_engine.builder import Spoken
from gistmill_engine.speech.audio import SAMPLE_RATE
from gistmill_engine.speech.voice import FRAME_SECONDS, Window
from gistmill_engine.text.layout import ends_sentence

# The voice detector is a little late to hear a word start, and early to miss a soft ending.
_ONSET, _DECAY = 0.12, 0.08
# How far a pause may be from where Whisper has the gap between two words, by what is in the gap.
_REACH, _COMMA_REACH, _SENTENCE_REACH = 0.15, 0.3, 0.45
_SHORTEST_WORD = 0.04
_LULL_SAMPLES = SAMPLE_RATE // 25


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
    reach = np.array([_SENTENCE_REACH, *map(_reach_after, words[:-1]), _SENTENCE_REACH])
    fitted = gaps.copy()
    fitted[0, 1], fitted[-1, 0] = 0, window.seconds
    longest = np.zeros(len(gaps))
    for start, end in pauses.tolist():
        distance = np.maximum(np.maximum(gaps[:, 0] - end, start - gaps[:, 1]), 0) - reach
        gap = 0 if start == 0 else -1 if end >= window.seconds else int(distance.argmin())
        if (gap <= 0 or distance[gap] <= 0) and end - start > longest[gap]:
            longest[gap] = end - start
            middle = start + (end - start) * _DECAY / (_DECAY + _ONSET)
            fitted[gap] = min(start + _DECAY, middle), max(end - _ONSET, middle)
    for gap in range(1, len(words)):
        if not longest[gap] and ends_sentence(words[gap - 1].text):
            fitted[gap] = _lull(window, gaps[gap, 0] - 0.05, gaps[gap, 1] + 0.2)
    timed, previous_end = [], 0.0
    for word, start, end in zip(words, fitted[:-1, 1], fitted[1:, 0], strict=True):
        start = max(start, previous_end)
        previous_end = max(end, start + _SHORTEST_WORD)
        timed.append(Spoken(word.text, start, previous_end))
    return timed


def _reach_after(word: Spoken) -> float:
    if ends_sentence(word.text):
        return _SENTENCE_REACH
    return _REACH if word.text[-1:].isalnum() else _COMMA_REACH


def _lull(window: Window, start: float, end: float) -> float:
    """The quietest moment between two times."""
    first = max(min(int(start * SAMPLE_RATE), len(window.samples) - _LULL_SAMPLES), 0)
    energy = np.cumsum(window.samples[first : int(end * SAMPLE_RATE) + _LULL_SAMPLES] ** 2)
    loudness = energy[_LULL_SAMPLES - 1 :] - np.r_[0, energy[:-_LULL_SAMPLES]]
    return (first + int(loudness.argmin()) + _LULL_SAMPLES / 2) / SAMPLE_RATE
