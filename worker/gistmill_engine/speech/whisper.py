"""Speech to text with Whisper on CTranslate2."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from gistmill_engine.builder import Spoken
from gistmill_engine.context import Context
from gistmill_engine.speech.audio import SAMPLE_RATE
from gistmill_engine.speech.whisper_model import whisper_folder


def transcribe(
    audio: Iterable[bytes], language: str | None, context: Context
) -> Iterator[list[Spoken]]:
    model = _load(whisper_folder(context.settings.whisper_model, context), context.settings.device)
    offset = 0.0
    for chunk in audio:
        samples = np.frombuffer(chunk, np.int16).astype(np.float32) / 32768
        segments, _ = model.transcribe(
            samples, language, beam_size=1, temperature=0, vad_filter=True, word_timestamps=True
        )
        yield [
            Spoken(word.word, offset + float(word.start), offset + float(word.end))
            for segment in segments
            for word in segment.words
        ]
        offset += len(samples) / SAMPLE_RATE


@lru_cache(maxsize=1)
def _load(folder: Path, device: str) -> Any:
    from faster_whisper import WhisperModel

    return WhisperModel(str(folder), device=device, compute_type="int8")
