"""Whisper's network on CTranslate2: sound to an encoding, and an encoding to tokens."""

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

_SILENCE_SECONDS = 2
_LARGE_BYTES = 500 * 2**20
# With four workers, the large models come too near a job's 4 GiB.
_MAX_WORKERS, _MAX_LARGE_WORKERS = 4, 2
# Decoding is bound by reading the weights, so windows share that; each needs memory of about
# half the model's size, which sets how many go together.
_BATCH_BYTES = 640 * 2**20
_MAX_BATCH = 8


def workers_for(cores: int, model_bytes: int) -> int:
    """Whole windows side by side scale better than threads within one, but cost more memory."""
    most = min(cores // 2, _MAX_LARGE_WORKERS) if model_bytes > _LARGE_BYTES else _MAX_WORKERS
    return max(range(1, max(min(most, cores), 1) + 1), key=lambda n: (cores // n * n, n))


class Network:
    def __init__(self, folder: Path, device: str, cores: int) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        if device == "cuda" and not ctranslate2.get_cuda_device_count():
            raise GistmillError(
                "missing_program", "GISTMILL_DEVICE is cuda, but no GPU was found. Set it to cpu."
            )
        model_bytes = (folder / "model.bin").stat().st_size
        self.batch = min(max(_BATCH_BYTES // model_bytes, 1), _MAX_BATCH)
        self.workers = workers_for(cores, model_bytes)
        self.tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        threads = {"inter_threads": self.workers, "intra_threads": cores // self.workers}
        self.model = ctranslate2.models.Whisper(str(folder), device, compute_type="int8", **threads)
        self._silence: Encoding | None = None
        self._lock = Lock()

    def encode(self, samples: Samples) -> Encoding:
        """Of the sound and a little silence. The cost grows faster than the length."""
        seconds = min(int(len(samples) / SAMPLE_RATE + 0.5) + _SILENCE_SECONDS, SECONDS)
        features = spectrogram(samples, self.model.n_mels, seconds)
        encoding: Encoding = np.array(self.model.encode(view(features[None]), to_cpu=True))[0]
        return encoding

    def filled(self, encoding: Encoding) -> Encoding:
        """Filled out to 30 s with encoded silence, without which the decoder does not stop."""
        if len(encoding) == SECONDS * STEPS_PER_SECOND:
            return encoding
        with self._lock:
            if self._silence is None:
                self._silence = self.encode(np.zeros(SECONDS * SAMPLE_RATE, np.float32))
        return np.concatenate([encoding, self._silence[len(encoding) :]])

    def marks(self, *names: str) -> list[int]:
        return [self.tokenizer.token_to_id(f"<|{name}|>") for name in names]


def view(array: NDArray[Any]) -> Any:
    from ctranslate2 import StorageView

    return StorageView.from_array(np.ascontiguousarray(array))


# One that detects the language, and a larger one that writes it.
load_network = lru_cache(maxsize=2)(Network)
