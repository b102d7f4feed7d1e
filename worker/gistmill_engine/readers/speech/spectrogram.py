"""The log-mel spectrogram that Whisper hears."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gistmill_engine.media.audio import SAMPLE_RATE, Samples

COLUMNS_PER_SECOND = 100
SECONDS = 30
_SPAN = 400
# Slaney's scale is linear up to 1 kHz, which is 15 mels, and logarithmic from there.
_KNEE_HERTZ, _KNEE_MELS, _LOG_STEP = 1000, 15, np.log(6.4) / 27


def spectrogram(samples: Samples, bands: int, seconds: int = SECONDS) -> Samples:
    """A row for each band. Sound of under `seconds` is filled out with silence."""
    filled = np.pad(samples, (0, seconds * SAMPLE_RATE - len(samples)))
    spans = sliding_window_view(np.pad(filled, _SPAN // 2, "reflect"), _SPAN)
    taper = np.hanning(_SPAN + 1)[:-1].astype(np.float32)
    power = np.abs(np.fft.rfft(spans[: -1 : SAMPLE_RATE // COLUMNS_PER_SECOND] * taper)) ** 2
    bels = np.log10(np.maximum(_filters(bands) @ power.T, 1e-10))
    return np.asarray((np.maximum(bels, bels.max() - 8) + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> Samples:
    """Triangles of equal area, evenly spaced in mels."""
    top = _KNEE_MELS + np.log(SAMPLE_RATE / 2 / _KNEE_HERTZ) / _LOG_STEP
    mels = np.linspace(0, top, bands + 2)
    above = np.exp(_LOG_STEP * (mels - _KNEE_MELS))
    corners = _KNEE_HERTZ * np.where(mels < _KNEE_MELS, mels / _KNEE_MELS, above)
    hertz = np.fft.rfftfreq(_SPAN, 1 / SAMPLE_RATE)
    triangles = [
        np.interp(hertz, own, [0, 2 / (own[2] - own[0]), 0])
        for own in sliding_window_view(corners, 3)
    ]
    return np.array(triangles, np.float32)
