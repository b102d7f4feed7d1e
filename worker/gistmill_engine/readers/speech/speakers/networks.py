"""The two models that tell speakers apart: one finds turns, and one describes a voice."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.context import Context
from gistmill_engine.media.audio import SAMPLE_RATE, Samples
from gistmill_engine.models.onnx import load_onnx
from gistmill_engine.models.single_file import single_file
from gistmill_engine.readers.speech.speakers.filter_banks import BANDS, filter_banks
from gistmill_shared.errors import GistmillError

TURNS, VOICES = "speaker-turns", "speaker-voices"
PUBLISHED = {
    TURNS: "onnx-community/pyannote-segmentation-3.0:onnx/model.onnx",
    VOICES: "Wespeaker/wespeaker-voxceleb-campplus:voxceleb_CAM++.onnx",
}
# The segmentation model hears this much at once, and answers for each step.
CHUNK_SECONDS = 10
STEP_SECONDS, FIRST_STEP_TIME = 270 / SAMPLE_RATE, 360 / SAMPLE_RATE
# Its classes: nobody, each of three people, and each pair of them.
_TALKING = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]])


class Networks:
    def __init__(self, context: Context) -> None:
        self._voices = _load(model_file(context.settings.speaker_model or VOICES, context, True))
        if [each.shape[2:] for each in self._voices.get_inputs()] != [[BANDS]]:
            raise _unusable(context.settings.speaker_model, "it does not take 80 filter banks")
        self._turns = _load(model_file(TURNS, context, True))

    def talking(self, chunk: Samples) -> NDArray[np.bool_]:
        """A row for each step, and a column for each of up to three people."""
        filled = np.pad(chunk, (0, CHUNK_SECONDS * SAMPLE_RATE - len(chunk)))
        classes = _run(self._turns, filled[None, None]).argmax(axis=1)
        return np.asarray(_TALKING[classes[: int(len(chunk) / SAMPLE_RATE / STEP_SECONDS)]], bool)

    def embedding(self, samples: Samples) -> Samples:
        features = filter_banks(samples)
        vector = np.nan_to_num(_run(self._voices, (features - features.mean(axis=0))[None]))
        return np.asarray(vector / (np.linalg.norm(vector) or 1))


def model_file(model: str, context: Context, is_optional: bool = False) -> Path:
    """`model` is a published one's name, a path, or owner/repository:file."""
    return single_file(model, PUBLISHED, ".onnx", context, is_optional)


def _run(session: Any, batch: Samples) -> Any:
    return session.run(None, {session.get_inputs()[0].name: batch})[0][0]


@lru_cache(maxsize=2)
def _load(file: Path) -> Any:
    try:
        return load_onnx(file)
    except Exception:  # ONNX Runtime's errors have no narrower base.
        cause = "it is not an ONNX model" if file.is_file() else "there is no such file"
        raise _unusable(file.name, cause) from None


def _unusable(model: object, cause: str) -> GistmillError:
    return GistmillError(
        "missing_model",
        f"{model} cannot be used for speakers: {cause}. Set GISTMILL_SPEAKER_MODEL to a "
        "speaker-embedding model in ONNX, as a path or as owner/repository:file on Hugging Face.",
    )
