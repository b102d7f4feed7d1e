"""Speech to text with Vosk."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from gistmill_engine.builder import Spoken
from gistmill_engine.context import Context
from gistmill_engine.speech.audio import SAMPLE_RATE
from gistmill_shared.errors import GistmillError


def transcribe(
    audio: Iterable[bytes], language: str | None, context: Context
) -> Iterator[list[Spoken]]:
    from vosk import KaldiRecognizer

    if not context.settings.vosk_model:
        raise GistmillError("missing_model", "Set GISTMILL_VOSK_MODEL to a Vosk model's folder.")
    recognizer = KaldiRecognizer(_load(context.settings.vosk_model), SAMPLE_RATE)
    recognizer.SetWords(True)
    for chunk in audio:
        for start in range(0, len(chunk), SAMPLE_RATE):
            if recognizer.AcceptWaveform(chunk[start : start + SAMPLE_RATE]):
                yield _words(recognizer.Result())
    yield _words(recognizer.FinalResult())


def _words(utterance: str) -> list[Spoken]:
    words = json.loads(utterance).get("result", [])
    return [Spoken(f" {word['word']}", word["start"], word["end"]) for word in words]


@lru_cache(maxsize=1)
def _load(folder: Path) -> Any:
    from vosk import Model, SetLogLevel

    SetLogLevel(-1)
    return Model(str(folder))
