"""Speech to text with Whisper."""

import math
from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import regex

from gistmill_engine.context import Context
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.spectrogram import COLUMNS_PER_SECOND
from gistmill_engine.readers.speech.vocabulary import Vocabulary, WordChances, respelled
from gistmill_engine.readers.speech.voice import FRAME_SECONDS, Window, Written
from gistmill_engine.readers.speech.whisper_model import whisper_folder
from gistmill_engine.readers.speech.whisper_runtime import (
    STEPS_PER_SECOND,
    Encoding,
    coarse,
    load_network,
    view,
)
from gistmill_engine.readers.speech.word_times import fit_to_pauses, most_speech_in_one_word

# How likely each language is, by its code.
Chances = dict[str, float]

# Decoding is bound by reading the weights, so windows share that. Each needs memory for every layer
# of the decoder, of which turbo has few.
_BATCHES = {"tiny": 8, "base": 8, "small": 2, "large-v3-turbo": 3}
_MAX_TOKENS = 440
_MOST_PROMPTED, _PROMPT_TOKENS = 16, 100
# OpenAI's limits: on a token's mean log probability, and on the chance that nothing is said.
_LEAST_CONFIDENCE, _NO_SPEECH = -1, 0.6
# What Whisper makes up for speech in another language often passes that test, but seldom these.
_FAIR_CONFIDENCE, _FAIR_CHANCE = -0.6, 0.5
_SURELY_NO_ACCENT = {"la": 0.98, "cy": 0.8}
_LOOP = regex.compile(r"(.{2,200}?)\1{3,}")
_LOOP_CHARACTERS = 30
_SKIPPED_SECONDS = 2.0
_HALVINGS = 2
_SHORTEST_HALVED_SECONDS = 6
_UNSPACED = {"ja", "km", "lo", "my", "th", "zh"}
_WORD = regex.compile(r"[\p{L}\p{N}]")


class Whisper:
    def __init__(
        self, size: str, vocabulary: Vocabulary, context: Context, is_optional: bool
    ) -> None:
        folder = whisper_folder(size, context, is_optional)
        self._network = load_network(folder, context.settings.device, context.settings.cores)
        self._encodings: WeakKeyDictionary[Window, Encoding] = WeakKeyDictionary()
        self._vocabulary = vocabulary
        self.size = size
        self.name = f"whisper-{size}"
        self.batch, self.workers = _BATCHES.get(size.removesuffix(".en"), 1), self._network.workers

    def languages(self, window: Window) -> Chances:
        return self._languages(self._network.filled([self._encoding(window)]))[0]

    def languages_within(self, window: Window, starts: Sequence[int], rows: int) -> list[Chances]:
        """For each stretch of `rows`. The decoder is shown only that part of the encoding."""
        encoding, rate = self._encoding(window), FRAME_SECONDS * STEPS_PER_SECOND
        parts = [encoding[int(start * rate) :][: int(rows * rate)] for start in starts]
        return self._languages(np.array(parts)) if parts else []

    def transcribe(
        self,
        windows: Sequence[Window],
        language: str,
        begun: Callable[[Window], None],
    ) -> list[Written]:
        written = []
        for start in range(0, len(windows), self.batch):
            batch = windows[start : start + self.batch]
            for window in batch:
                self._encoding(window)
                begun(window)
            written += self._transcribe(batch, language, _HALVINGS)
        return written

    def _transcribe(self, windows: Sequence[Window], language: str, halvings: int) -> list[Written]:
        # English needs about 4 tokens a second, and other scripts up to 15. More is a loop.
        rate = 8 if language == "en" else 20
        limit = min(int(rate * max(window.seconds for window in windows)) + 16, _MAX_TOKENS)
        written = []
        for window, result in zip(windows, self._decode(windows, language, limit), strict=True):
            if _is_invented(result, window):
                written.append(Written([], []))
                continue
            words, chances = self._time(result, window, language)
            unlooped = without_loops(words)
            is_unclear = self._is_unclear(result.scores[0], window, language)
            went_wrong = (
                is_unclear
                or len(result.sequences_ids[0]) >= limit
                or len(unlooped) < len(words)
                or most_speech_in_one_word(words, window) > _SKIPPED_SECONDS
            )
            if went_wrong and halvings and window.seconds > _SHORTEST_HALVED_SECONDS:
                written.append(self._transcribe_halves(window, language, halvings - 1))
            elif is_unclear or not words:
                written.append(Written([], [window]))
            else:
                words = self._respelled(unlooped, chances, window, language, limit)
                written.append(Written(window.in_recording(fit_to_pauses(words, window)), []))
        return written

    def _respelled(
        self, words: list[Spoken], chances: WordChances, window: Window, language: str, limit: int
    ) -> list[Spoken]:
        """A prompt makes Whisper write terms that nobody said, and drop words that they did.

        So it is prompted only for a second try, with the terms that seem to be there, and nothing
        but those is taken from it.
        """
        if not (candidates := self._vocabulary.candidates(words, chances)):
            return words
        terms = list(dict.fromkeys(match.term for match in candidates))[:_MOST_PROMPTED]
        (result,) = self._decode([window], language, limit, f" {', '.join(reversed(terms))}.")
        again, _ = self._time(result, window, language)
        return respelled(words, self._vocabulary.confirmed(words, candidates, again))

    def _is_unclear(self, confidence: float, window: Window, language: str) -> bool:
        if confidence < _FAIR_CONFIDENCE and self._network.model.is_multilingual:
            chances = self.languages(window)
            return confidence < _LEAST_CONFIDENCE or chances[language] < _FAIR_CHANCE
        return confidence < _LEAST_CONFIDENCE

    def _transcribe_halves(self, window: Window, language: str, halvings: int) -> Written:
        """A second try that, unlike sampling at a higher temperature, gives one answer."""
        rows = len(window.frames)
        cut = window.best_cut(rows // 3, 2 * rows // 3)
        halves = [half for half in (window[:cut], window[cut:]) if half.voiced.any()]
        written = self._transcribe(halves, language, halvings)
        return Written(
            [word for half in written for word in half.words],
            [part for half in written for part in half.unclear],
        )

    def _encoding(self, window: Window) -> Encoding:
        if window not in self._encodings:
            self._encodings[window] = self._network.encode(window.samples)
        return self._encodings[window]

    def _languages(self, encodings: Encoding) -> list[Chances]:
        return [
            _allowing_for_accents({mark.strip("<|>"): chance for mark, chance in found})
            for found in self._network.model.detect_language(view(encodings))
        ]

    def _task(self, language: str) -> list[int]:
        task = [language, "transcribe"] if self._network.model.is_multilingual else []
        return self._network.marks("startoftranscript", *task)

    def _decode(
        self, windows: Sequence[Window], language: str, limit: int, prompt: str = ""
    ) -> Any:
        network = self._network
        # A term may spell one of the model's own marks.
        (end_mark,) = network.marks("endoftext")
        earlier = [token for token in network.tokenizer.encode(prompt).ids if token < end_mark]
        earlier = earlier[-_PROMPT_TOKENS:]
        earlier = earlier and [*network.marks("startofprev"), *earlier]
        limit = min(limit, _MAX_TOKENS - len(earlier))
        return network.model.generate(
            view(network.filled([self._encoding(window) for window in windows])),
            [[*earlier, *self._task(language), *network.marks("notimestamps")]] * len(windows),
            beam_size=1,
            # CTranslate2 keeps half of this for a prompt.
            max_length=2 * max(limit, len(earlier) + 4),
            return_scores=True,
            return_no_speech_prob=True,
        )

    def _time(self, result: Any, window: Window, language: str) -> tuple[list[Spoken], WordChances]:
        """The words, timed within the window by where the decoder attends as it writes each."""
        from tokenizers.decoders import DecodeStream

        (end_mark,) = self._network.marks("endoftext")
        tokens = [token for token in result.sequences_ids[0] if token < end_mark]
        if not tokens:
            return [], {}
        encoding = view(coarse(self._encoding(window)[None]))
        length = round(window.seconds * COLUMNS_PER_SECOND / 2)
        (found,) = self._network.model.align(
            encoding, self._task(language), [tokens], length, median_filter_width=3
        )
        rows, pairs = np.array(found.alignments).T
        times = 2 * pairs[np.searchsorted(rows, np.arange(len(tokens) + 1))] / STEPS_PER_SECOND
        words: list[Spoken] = []
        chances: list[float] = []
        first, stream = 0, DecodeStream()
        for after, token in enumerate(tokens, 1):
            # A token may hold only some of a letter's bytes.
            if not (text := stream.step(self._network.tokenizer, token)):
                continue
            start, end = times[[first, after]].tolist()
            chance, first = math.prod(found.text_token_probs[first:after]), after
            has_letters = bool(_WORD.search(text))
            if not words or text[:1] == " " or (has_letters and language in _UNSPACED):
                words.append(Spoken(text, start, end))
                chances.append(chance)
            else:
                last = words[-1]
                end = end if has_letters else last.end_time
                words[-1] = Spoken(last.text + text, last.start_time, end)
                chances[-1] *= chance if has_letters else 1
        if not any(_WORD.search(word.text) for word in words):
            return [], {}
        return words, dict(zip(words, chances, strict=True))


def _allowing_for_accents(chances: Chances) -> Chances:
    """Accented English often passes for Latin or Welsh, though seldom as surely as they do."""
    for code, sure in _SURELY_NO_ACCENT.items():
        if chances[code] < sure:
            chances["en"], chances[code] = chances["en"] + chances[code], 0
    return chances


def _is_invented(result: Any, window: Window) -> bool:
    """OpenAI's test for words written over no speech, made stricter where little voice is heard."""
    is_doubtful = result.scores[0] < _LEAST_CONFIDENCE or window.voiced_seconds < 1
    return bool(result.no_speech_prob > _NO_SPEECH and is_doubtful)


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
