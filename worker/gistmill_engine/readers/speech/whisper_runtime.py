"""Whisper's network on CTranslate2: sound to an encoding, and an encoding to tokens."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.media.audio import SAMPLE_RATE, Samples
from gistmill_engine.readers.speech.spectrogram import SECONDS, spectrogram
from gistmill_shared.errors import GistmillError

# An encoding has a row for each step.
Encoding = NDArray[Any]
STEPS_PER_SECOND = 50

_STEPS, _FILLING_STEPS = SECONDS * STEPS_PER_SECOND, 100
_SILENCE_SECONDS = 2
# The sizes above `base` make more errors on an encoding shorter than this.
_LEAST_SECONDS = 12
_BASE_BYTES, _LARGE_BYTES = 150 * 2**20, 500 * 2**20
# With four workers, the large models come too near a job's 4 GiB.
_MAX_WORKERS, _MAX_LARGE_WORKERS = 4, 2


def workers_for(cores: int, model_bytes: int) -> int:
    """Whole windows side by side scale better than threads within one, but cost more memory."""
    most = min(cores // 2, _MAX_LARGE_WORKERS) if model_bytes > _LARGE_BYTES else _MAX_WORKERS
    return max(range(1, max(min(most, cores), 1) + 1), key=lambda n: (cores // n * n, n))


class WhisperNetwork:
    def __init__(self, folder: Path, device: str, cores: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        if device == "cuda" and not ctranslate2.get_cuda_device_count():
            raise GistmillError(
                "missing_program", "GISTMILL_DEVICE is cuda, but no GPU was found. Set it to cpu."
            )
        model_bytes = (folder / "model.bin").stat().st_size
        self.workers = workers_for(cores, model_bytes)
        self._least_seconds = _LEAST_SECONDS if model_bytes > _BASE_BYTES else 0
        self.tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        threads = {"inter_threads": self.workers, "intra_threads": cores // self.workers}
        self.model = ctranslate2.models.Whisper(str(folder), device, compute_type="int8", **threads)
        self._silence: Encoding | None = None
        self._silence_file = folder / "silence.npy"
        self._lock = Lock()

    def encode(self, samples: Samples) -> Encoding:
        """Of the sound and a little silence. The cost grows faster than the length."""
        seconds = min(int(len(samples) / SAMPLE_RATE + 0.5) + _SILENCE_SECONDS, SECONDS)
        features = spectrogram(samples, self.model.n_mels, max(seconds, self._least_seconds))
        encoding: Encoding = np.array(self.model.encode(view(features[None]), to_cpu=True))[0]
        return encoding

    def filled(self, encodings: Sequence[Encoding]) -> Encoding:
        """A batch, filled out with encoded silence, without which the decoder does not stop.

        Each token costs a reading of every row, and a sample of the silence up to 30 s does as
        well as all of it.
        """
        rows = min(max(map(len, encodings)) + _FILLING_STEPS, _STEPS)
        return np.array([self._filled(encoding, rows) for encoding in encodings])

    def _filled(self, encoding: Encoding, rows: int) -> Encoding:
        if len(encoding) == rows:
            return encoding
        with self._lock:
            if self._silence is None:
                self._silence = self._kept_silence()
        steps = np.linspace(len(encoding), _STEPS - 1, rows - len(encoding)).astype(int)
        return np.concatenate([encoding, self._silence[steps]])

    def _kept_silence(self) -> Encoding:
        """It is kept with the model, since it costs more to encode than a short recording does."""
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(self._silence_file))
        silence = self.encode(np.zeros(SECONDS * SAMPLE_RATE, np.float32))
        # A file that is only partly written does not load, and the folder may be read-only.
        with suppress(OSError):
            np.save(self._silence_file, silence)
        return silence

    def marks(self, *names: str) -> list[int]:
        return [self.tokenizer.token_to_id(f"<|{name}|>") for name in names]


def coarse(encodings: Encoding) -> Encoding:
    """A batch with each two steps made one. That is enough to time words by."""
    pairs = encodings.shape[1] // 2
    return np.asarray((encodings[:, 0 : 2 * pairs : 2] + encodings[:, 1::2]) / 2)


def view(array: NDArray[Any]) -> Any:
    from ctranslate2 import StorageView

    return StorageView.from_array(np.ascontiguousarray(array))


# One that detects the language, and a larger one that writes it.
load_network = lru_cache(maxsize=2)(WhisperNetwork)
