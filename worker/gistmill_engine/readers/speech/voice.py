"""Finding the speech in a sound, and packing it into windows that end at pauses."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.media.audio import SAMPLE_RATE, Samples
from gistmill_engine.models.onnx import load_onnx
from gistmill_engine.readers.builder import Spoken

FRAME_SAMPLES = 512
FRAME_SECONDS = FRAME_SAMPLES / SAMPLE_RATE
_LEAD_IN_SAMPLES = 64
# Silero's thresholds: how likely a voice must be for speech to start, and to go on.
_STARTS, _GOES_ON = 0.5, 0.35


def frames_in(seconds: float) -> int:
    return int(seconds / FRAME_SECONDS)


# A shorter silence is kept whole, since it may be a soft word.
_LONG_SILENCE = frames_in(2)
_MARGIN = frames_in(0.4)
_LEAST_SPEECH = frames_in(0.2)
_RUN_UP = frames_in(0.7)
_WINDOW = frames_in(30)
_SHORTEST_WINDOW = frames_in(20)


class Frame(NamedTuple):
    number: int
    is_voiced: bool
    samples: Samples


@dataclass(frozen=True, eq=False)
class Window:
    """Up to 30 seconds of speech with the long silences taken out. A row is a frame."""

    numbers: NDArray[np.int64]
    voiced: NDArray[np.bool_]
    frames: Samples

    def __getitem__(self, rows: slice) -> "Window":
        return Window(self.numbers[rows], self.voiced[rows], self.frames[rows])

    @property
    def samples(self) -> Samples:
        return self.frames.ravel()

    @property
    def seconds(self) -> float:
        return len(self.frames) * FRAME_SECONDS

    @property
    def voiced_seconds(self) -> float:
        return float(self.voiced.sum()) * FRAME_SECONDS

    @property
    def start_time(self) -> float:
        return float(self.numbers[0]) * FRAME_SECONDS

    @property
    def end_time(self) -> float:
        return float(self.numbers[-1] + 1) * FRAME_SECONDS

    def in_recording(self, words: Iterable[Spoken]) -> list[Spoken]:
        """Words that are timed within this window, timed within the recording."""
        return [Spoken(text, *self._times_of(start, end)) for text, start, end in words]

    def _times_of(self, start: float, end: float) -> tuple[float, float]:
        rows = np.array([start, end]) / FRAME_SECONDS
        inside = np.clip((rows + np.array([1e-6, -1e-6])).astype(int), 0, len(self.numbers) - 1)
        # No word lasts through a silence that was taken out. Whisper starts such a word too early.
        voiced = inside[0] + np.flatnonzero(self.voiced[inside[0] : inside[1] + 1])
        anchor = voiced[-1] if len(voiced) else inside[0]
        skipped = self.numbers - np.arange(len(self.numbers))
        unbroken = np.flatnonzero(skipped == skipped[anchor])[[0, -1]]
        inside, rows = inside.clip(*unbroken), rows.clip(unbroken[0])
        first, last = (self.numbers[inside] + np.minimum(rows - inside, 1)) * FRAME_SECONDS
        return round(float(first), 2), round(float(max(first, last)), 2)

    def pauses(self) -> NDArray[np.int64]:
        """Where each stretch with no voice starts and ends, in rows."""
        return np.flatnonzero(np.diff(np.r_[True, self.voiced, True])).reshape(-1, 2)

    def best_cut(self, earliest: int, latest: int) -> int:
        """The middle of the longest pause between two rows, or else the quietest row."""
        pauses = self.pauses()
        middles = pauses.sum(axis=1) // 2
        # Sentences end at the longer pauses. Of two alike, the later wastes less of the window.
        merit = np.minimum(pauses[:, 1] - pauses[:, 0], 2 * _MARGIN) + 0.03 * middles
        merit[(middles < earliest) | (middles > latest)] = -1
        if merit.max(initial=-1) >= 0:
            return int(middles[merit.argmax()])
        return earliest + int(np.abs(self.frames[earliest:latest]).mean(axis=1).argmin())

    def pause_near(self, row: int, reach: int) -> int:
        """The middle of a pause that is long or close to `row`, or else that row."""
        pauses = self.pauses()
        middles = pauses.sum(axis=1) // 2
        distance = np.maximum(np.maximum(pauses[:, 0] - row, row - pauses[:, 1]), 0)
        merit = np.minimum(pauses[:, 1] - pauses[:, 0], _MARGIN) + (reach - distance) / 6
        merit[distance > reach] = -1
        return int(middles[merit.argmax()]) if merit.max(initial=-1) >= 0 else row


class Written(NamedTuple):
    """What an engine made of a window: its words, and the parts that it could not make out."""

    words: list[Spoken]
    unclear: list[Window]


def listen(chunks: Iterable[Samples], start_time: float = 0) -> Iterator[Frame]:
    """Each frame from `start_time` on. Only the last chunk may end in part of a frame."""
    run_up, is_voiced = np.zeros((0, FRAME_SAMPLES), np.float32), False
    first, number = round(start_time / FRAME_SECONDS), 0
    for chunk in chunks:
        frames = np.pad(chunk, (0, -len(chunk) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
        if number + len(frames) > first:
            heard = np.concatenate([run_up, frames])
            chances = _chances_of_voice(heard)[len(run_up) :]
            for offset, chance in enumerate(chances.tolist()):
                is_voiced = chance >= (_GOES_ON if is_voiced else _STARTS)
                if number + offset >= first:
                    yield Frame(number + offset, is_voiced, frames[offset])
        run_up, number = frames[-_RUN_UP:], number + len(frames)


def windows(frames: Iterable[Frame]) -> Iterator[Window]:
    return (window for window in _packed(frames) if window.voiced.sum() >= _LEAST_SPEECH)


def _packed(frames: Iterable[Frame]) -> Iterator[Window]:
    held: list[Frame] = []
    for frame in _without_long_silences(frames):
        held.append(frame)
        if len(held) > _WINDOW + _MARGIN:
            window = _window(held)
            cut = window.best_cut(_SHORTEST_WINDOW, _WINDOW)
            yield window[:cut]
            del held[:cut]
    if len(held) > _WINDOW:
        window = _window(held)
        cut = window.best_cut(_SHORTEST_WINDOW // 2, _WINDOW - _LONG_SILENCE)
        yield from (window[:cut], window[cut:])
    elif held:
        yield _window(held)


def _window(frames: list[Frame]) -> Window:
    return Window(*map(np.array, zip(*frames, strict=True)))


def _without_long_silences(frames: Iterable[Frame]) -> Iterator[Frame]:
    silence: deque[Frame] = deque(maxlen=_LONG_SILENCE - _MARGIN)
    since_voice = _LONG_SILENCE
    for frame in frames:
        if frame.is_voiced:
            yield from list(silence)[-_MARGIN if since_voice > _LONG_SILENCE else 0 :]
            silence.clear()
        since_voice = 0 if frame.is_voiced else since_voice + 1
        if since_voice <= _MARGIN:
            yield frame
        else:
            silence.append(frame)


def _chances_of_voice(frames: Samples) -> Samples:
    """Silero's detector starts afresh each time, since long music makes it slow to hear speech."""
    # It takes each frame with the end of the one before.
    lead_ins = np.pad(frames[:-1, -_LEAD_IN_SAMPLES:], ((1, 0), (0, 0)))
    blank = np.zeros((1, 1, 128), np.float32)
    inputs = {"input": np.hstack([lead_ins, frames]), "h": blank, "c": blank}
    return np.ravel(_detector().run(None, inputs)[0])


@cache
def _detector() -> Any:
    return load_onnx(Path(__file__).with_name("silero_vad_v6.onnx"))
