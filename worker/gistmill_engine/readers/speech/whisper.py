"""Speech to text with Whisper on CTranslate2."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import regex
from numpy.typing import NDArray

from gistmill_engine.context import Context
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.spectrogram import COLUMNS_PER_SECOND, spectrogram
from gistmill_engine.readers.speech.voice import Window
from gistmill_engine.readers.speech.whisper_model import whisper_folder
from gistmill_engine.readers.speech.word_times import fit_to_pauses, most_speech_in_one_word
from gistmill_shared.errors import GistmillError

_STEPS_PER_SECOND = 50
_MAX_TOKENS = 440
# Decoding is bound by reading the weights, so windows share that; each needs memory of about
# half the model's size, which sets how many go together.
_BATCH_BYTES = 640 * 2**20
_MAX_BATCH = 8
_SURE, _UNSURE, _PLAUSIBLE = 0.8, 0.5, 0.05
_LOOP = regex.compile(r"(.{2,200}?)\1{3,}")
_LOOP_CHARACTERS = 30
_SKIPPED_SECONDS = 2.0
_HALVINGS = 2
_SHORTEST_HALVED_SECONDS = 6
_UNSPACED = {"ja", "km", "lo", "my", "th", "zh"}
_WORD = regex.compile(r"[\p{L}\p{N}]")


class Whisper:
    def __init__(self, size: str, cores: int, workers: int, context: Context) -> None:
        folder = whisper_folder(size, context)
        self.size = size
        self.workers = workers
        self.name = f"whisper-{size}"
        self.language = "en"
        self.batch = min(max(_BATCH_BYTES // (folder / "model.bin").stat().st_size, 1), _MAX_BATCH)
        device = context.settings.device
        self._model, self._vocabulary = _load(folder, device, workers, cores // workers)
        self._encoded: dict[Window, NDArray[Any]] = {}

    def detect_language(self, windows: Sequence[Window]) -> str:
        """It listens to no more of `windows` than it needs, and keeps that work for later."""
        votes: Counter[str] = Counter()
        for heard, window in enumerate(windows, 1):
            self._encoded[window] = self._encode(window)
            votes.update(dict(self._model.detect_language(_view(self._encoded[window]))[0]))
            if max(votes.values()) >= _SURE * heard:
                break
        language, vote = votes.most_common(1)[0]
        # A short stretch of English with an accent often passes, weakly, for Latin or Welsh.
        if vote < _UNSURE * heard and votes["<|en|>"] >= _PLAUSIBLE * heard:
            return "en"
        return language.strip("<|>")

    def transcribe(
        self, windows: Sequence[Window], begun: Callable[[Window], None]
    ) -> list[list[Spoken]]:
        return self._transcribe(windows, begun, _HALVINGS)

    def _transcribe(
        self, windows: Sequence[Window], begun: Callable[[Window], None], halvings: int
    ) -> list[list[Spoken]]:
        task = [self.language, "transcribe"] if self._model.is_multilingual else []
        *prompt, untimed, end = (
            self._vocabulary.token_to_id(f"<|{name}|>")
            for name in ("startoftranscript", *task, "notimestamps", "endoftext")
        )
        encodings = []
        for window in windows:
            encodings.append(self._encode(window))
            begun(window)
        # English needs about 4 tokens a second, and other scripts up to 15. More is a loop.
        rate = 8 if self.language == "en" else 20
        limit = min(int(rate * max(window.seconds for window in windows)) + 16, _MAX_TOKENS)
        results = self._model.generate(
            _view(np.concatenate(encodings)),
            [[*prompt, untimed]] * len(windows),
            beam_size=1,
            # CTranslate2 keeps half of this for a prompt.
            max_length=2 * limit,
            return_scores=True,
            return_no_speech_prob=True,
        )
        transcripts: list[list[Spoken]] = []
        for window, encoding, result in zip(windows, encodings, results, strict=True):
            tokens = [token for token in result.sequences_ids[0] if token < end]
            if _is_invented(result, window):
                transcripts.append([])
                continue
            words = self._time(tokens, prompt, encoding, window)
            unlooped = without_loops(words)
            went_wrong = (
                len(tokens) >= limit
                or len(unlooped) < len(words)
                or most_speech_in_one_word(words, window) > _SKIPPED_SECONDS
            )
            if went_wrong and halvings and window.seconds > _SHORTEST_HALVED_SECONDS:
                transcripts.append(self._transcribe_halves(window, halvings - 1))
            else:
                transcripts.append(window.in_recording(fit_to_pauses(unlooped, window)))
        return transcripts

    def _transcribe_halves(self, window: Window, halvings: int) -> list[Spoken]:
        """A second try that, unlike sampling at a higher temperature, gives one answer."""
        rows = len(window.frames)
        cut = window.best_cut(rows // 3, 2 * rows // 3)
        halves = [half for half in (window[:cut], window[cut:]) if half.voiced.any()]
        transcripts = self._transcribe(halves, lambda _: None, halvings)
        return [word for words in transcripts for word in words]

    def _encode(self, window: Window) -> NDArray[Any]:
        if window in self._encoded:
            return self._encoded.pop(window)
        features = spectrogram(window.samples, self._model.n_mels)
        return np.array(self._model.encode(_view(features[None]), to_cpu=True))

    def _time(
        self, tokens: list[int], prompt: list[int], encoding: NDArray[Any], window: Window
    ) -> list[Spoken]:
        """The words, timed within the window by where the decoder attends as it writes each."""
        from tokenizers.decoders import DecodeStream

        if not tokens:
            return []
        length = round(window.seconds * COLUMNS_PER_SECOND)
        (found,) = self._model.align(_view(encoding), prompt, [tokens], length)
        rows, steps = np.array(found.alignments).T
        times = steps[np.searchsorted(rows, np.arange(len(tokens) + 1))] / _STEPS_PER_SECOND
        words: list[Spoken] = []
        first, stream = 0, DecodeStream()
        for after, token in enumerate(tokens, 1):
            # A token may hold only some of a letter's bytes.
            if not (text := stream.step(self._vocabulary, token)):
                continue
            start, end = times[[first, after]].tolist()
            first = after
            has_letters = bool(_WORD.search(text))
            if not words or text[:1] == " " or (has_letters and self.language in _UNSPACED):
                words.append(Spoken(text, start, end))
            else:
                last = words[-1]
                end = end if has_letters else last.end_time
                words[-1] = Spoken(last.text + text, last.start_time, end)
        return words if any(_WORD.search(word.text) for word in words) else []


def _is_invented(result: Any, window: Window) -> bool:
    """OpenAI's test for words written over no speech, made stricter where little voice is heard."""
    is_brief = window.voiced.mean() * window.seconds < 1
    return bool(result.no_speech_prob > 0.6 and (result.scores[0] < -1 or is_brief))


def without_loops(words: list[Spoken]) -> list[Spoken]:
    """With a phrase that the decoder got stuck on said only once."""
    text = "".join(word.text for word in words)
    repeats = [
        range(loop.end(1), loop.end())
        for loop in _LOOP.finditer(text)
        if len(loop[0]) >= _LOOP_CHARACTERS
    ]
    starts = np.cumsum([0, *(len(word.text) for word in words)]).tolist()
    return [
        word
        for word, start in zip(words, starts, strict=False)
        if not any(start in repeat for repeat in repeats)
    ]


def _view(array: NDArray[Any]) -> Any:
    from ctranslate2 import StorageView

    return StorageView.from_array(np.ascontiguousarray(array))


@lru_cache(maxsize=1)
def _load(folder: Path, device: str, workers: int, threads: int) -> tuple[Any, Any]:
    import ctranslate2
    from tokenizers import Tokenizer

    if device == "cuda" and not ctranslate2.get_cuda_device_count():
        raise GistmillError(
            "missing_program", "GISTMILL_DEVICE is cuda, but no GPU was found. Set it to cpu."
        )
    model = ctranslate2.models.Whisper(
        str(folder), device, compute_type="int8", inter_threads=workers, intra_threads=threads
    )
    return model, Tokenizer.from_file(str(folder / "tokenizer.json"))
