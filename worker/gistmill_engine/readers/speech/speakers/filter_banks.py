"""Kaldi's log-mel filter banks, which speaker-embedding models hear."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gistmill_engine.media.audio import SAMPLE_RATE, Samples

BANDS, _SPAN, _STEP, _TRANSFORM = 80, 400, 160, 512
_LOWEST_HERTZ = 20
_EMPHASIS = 0.97


def filter_banks(samples: Samples) -> Samples:
    """A row for each hundredth of a second."""
    spans = sliding_window_view(samples * 32768, _SPAN)[::_STEP]
    spans = spans - spans.mean(axis=1, keepdims=True)
    spans = spans - _EMPHASIS * np.hstack([spans[:, :1], spans[:, :-1]])
    taper = (np.hanning(_SPAN) ** 0.85).astype(np.float32)
    power = np.abs(np.fft.rfft(spans * taper, _TRANSFORM)) ** 2
    return np.asarray(np.log(np.maximum(power @ _filters(), np.finfo(np.float32).eps)))


@cache
def _filters() -> Samples:
    corners = np.linspace(np.log1p(_LOWEST_HERTZ / 700), np.log1p(SAMPLE_RATE / 1400), BANDS + 2)
    mels = np.log1p(np.fft.rfftfreq(_TRANSFORM, 1 / SAMPLE_RATE) / 700)
    triangles = [np.interp(mels, own, [0, 1, 0]) for own in sliding_window_view(corners, 3)]
    return np.array(triangles, np.float32).T
