"""Speech to text with Vosk."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from gistmill_engine.media.audio import SAMPLE_RATE
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.vocabulary import Vocabulary, respelled, sure
from gistmill_engine.readers.speech.voice import Window, Written
from gistmill_engine.readers.speech.vosk_model import load_vosk

# Vosk looks for the end of an utterance after each piece that it is fed.
_PIECE_BYTES = SAMPLE_RATE // 2


class Vosk:
    # One recognizer hears this many windows, and adapts to the voice as it goes.
    batch = 3

    def __init__(self, folder: Path, language: str, vocabulary: Vocabulary) -> None:
        self.name = f"vosk-{language}"
        self._vocabulary = vocabulary
        self._model = load_vosk(folder)

    def transcribe(
        self, windows: Sequence[Window], language: str, begun: Callable[[Window], None]
    ) -> list[Written]:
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
            chances = {
                Spoken(text, word["start"] - heard, word["end"] - heard): word["conf"]
                for utterance in (*utterances, recognizer.FinalResult())
                for word in json.loads(utterance).get("result", [])
                # Not such marks as [unk] and <noise>.
                if word["word"][0].isalnum()
                for text in [_written(word["word"], language)]
            }
            words = list(chances)
            words = respelled(words, sure(self._vocabulary.candidates(words, chances)))
            transcripts.append(Written(window.in_recording(words), []))
            heard += window.seconds
            begun(window)
        return transcripts


def _written(word: str, language: str) -> str:
    if language == "en" and word.partition("'")[0] == "i":
        word = word.capitalize()
    return word if language in ("ja", "zh") else f" {word}"
