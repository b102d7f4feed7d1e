"""Speech to text with Vosk."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from gistmill_engine.media.audio import SAMPLE_RATE
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.voice import Window
from gistmill_engine.readers.speech.vosk_model import load_vosk

# Vosk looks for the end of an utterance after each piece that it is fed.
_PIECE_BYTES = SAMPLE_RATE // 2


class Vosk:
    # One recognizer hears this many windows, and adapts to the voice as it goes.
    batch = 3

    def __init__(self, folder: Path, language: str) -> None:
        self.name = f"vosk-{language}"
        self.language = language
        self._model = load_vosk(folder)

    def transcribe(
        self, windows: Sequence[Window], begun: Callable[[Window], None]
    ) -> list[list[Spoken]]:
        from vosk import KaldiRecognizer

        recognizer = KaldiRecognizer(self._model, SAMPLE_RATE)
        recognizer.SetWords(True)
        transcripts, heard = [], 0.0
        for window in windows:
            sound = (window.samples * 32767).astype(np.int16).tobytes()
            utterances = [
                recognizer.Result()
                for start in range(0, len(sound), _PIECE_BYTES)
                if recognizer.AcceptWaveform(sound[start : start + _PIECE_BYTES])
            ]
            words = [
                Spoken(self._written(word["word"]), word["start"] - heard, word["end"] - heard)
                for utterance in (*utterances, recognizer.FinalResult())
                for word in json.loads(utterance).get("result", [])
                # Not such marks as [unk] and <noise>.
                if word["word"][0].isalnum()
            ]
            transcripts.append(window.in_recording(words))
            heard += window.seconds
            begun(window)
        return transcripts

    def _written(self, word: str) -> str:
        if self.language == "en" and word.partition("'")[0] == "i":
            word = word.capitalize()
        return word if self.language in ("ja", "zh") else f" {word}"
