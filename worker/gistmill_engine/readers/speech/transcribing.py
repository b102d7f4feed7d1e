"""Running an engine over a whole recording: on every core, with progress and checkpoints."""

import math
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import chain, islice

from pydantic import BaseModel

from gistmill_engine.context import Context, Source
from gistmill_engine.media.audio import Sound
from gistmill_engine.media.recording import Recording
from gistmill_engine.models.allocator import reusing_memory
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.engines import OPENING_WINDOWS, Chooser, Engine
from gistmill_engine.readers.speech.transcript import join
from gistmill_engine.readers.speech.voice import Window, listen, windows
from gistmill_engine.readers.speech.whisper import Whisper
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Notice

_USUAL_WINDOW_SECONDS = 26
_MOST_TRACKS = 8
_PROGRESS_SECONDS = 0.25
# Each checkpoint holds every word so far, so they are spaced out as they grow.
_WORDS_SAVED_PER_SECOND = 4000


class Transcript(BaseModel):
    """The words up to `end_time`. It is stored as the checkpoint, so it is a file format."""

    read_by: str = ""
    language: str | None = None
    sound_track: int | None = None
    end_time: float = 0
    words: list[Spoken] = []
    warnings: list[Notice] = []


def transcribe(
    recording: Recording, duration: float, source: Source, options: Options, context: Context
) -> tuple[Transcript, Sound]:
    """Of the first track with speech. A screen recorder's first often has only the desktop's."""
    transcript = Transcript.model_validate_json(source.checkpoint or "{}")
    for track in recording.hearing(transcript.sound_track).sounds[:_MOST_TRACKS]:
        sound = Sound(recording.hearing(track.index), context)
        transcript.sound_track = track.index
        _carry_on(transcript, sound, duration, source, options, context)
        if transcript.words:
            break
        transcript = Transcript()
    return transcript, sound


def _carry_on(
    transcript: Transcript,
    sound: Sound,
    duration: float,
    source: Source,
    options: Options,
    context: Context,
) -> None:
    context.progress("transcribing", transcript.end_time / duration)
    with reusing_memory(context), closing(sound.chunks()) as chunks:
        speech = windows(listen(chunks, transcript.end_time))
        opening = list(islice(speech, OPENING_WINDOWS))
        if not opening:
            return
        chooser = Chooser(opening, context)
        engine = chooser.choose(options.speech_engine, transcript.language or options.language)
        transcript.read_by, transcript.language = engine.name, engine.language
        transcript.warnings += chooser.warnings
        workers = engine.workers if isinstance(engine, Whisper) else context.settings.cores
        expected = (duration - transcript.end_time) / _USUAL_WINDOW_SECONDS
        size = _batch_size(max(expected, 1), workers, engine.batch)
        if len(opening) < OPENING_WINDOWS:
            size = min(size, math.ceil(len(opening) / workers))
        run = _Run(engine, transcript, duration, source, context)
        run.work_through(chain(opening, speech), size, workers)


def _batch_size(windows: float, workers: int, most: int) -> int:
    """As large as the engine takes, and so that the workers finish together."""
    rounds = math.ceil(windows / (workers * most))
    return math.ceil(windows / (workers * rounds))


class _Run:
    """Only the calling thread talks to the context."""

    def __init__(
        self,
        engine: Engine,
        transcript: Transcript,
        duration: float,
        source: Source,
        context: Context,
    ) -> None:
        self._engine = engine
        self._transcript = transcript
        self._duration = duration
        self._source = source
        self._context = context
        self._begun: deque[float] = deque()
        self._reached = transcript.end_time
        self._saved = time.monotonic()
        self._is_over = False

    def work_through(self, speech: Iterator[Window], size: int, workers: int) -> None:
        pending: deque[tuple[Future[list[list[Spoken]]], float]] = deque()
        pool = ThreadPoolExecutor(workers)
        try:
            while batch := list(islice(speech, size)):
                work = pool.submit(self._engine.transcribe, batch, self._note)
                pending.append((work, batch[-1].end_time))
                # One batch waits in line, so that no worker waits for the voice detector.
                while len(pending) > workers:
                    self._collect(*pending.popleft())
            while pending:
                self._collect(*pending.popleft())
        finally:
            self._is_over = True
            pool.shutdown(cancel_futures=True)

    def _note(self, window: Window) -> None:
        # After an interrupt, a batch that is under way stops at its next window.
        if self._is_over:
            raise CancelledError
        self._begun.append(window.seconds)

    def _collect(self, work: Future[list[list[Spoken]]], end_time: float) -> None:
        self._report()
        while not wait([work], _PROGRESS_SECONDS).done:
            self._report()
        for words in work.result():
            join(self._transcript.words, words)
        self._transcript.end_time = end_time
        self._reached = max(self._reached, end_time)
        self._report()
        if time.monotonic() - self._saved > len(self._transcript.words) / _WORDS_SAVED_PER_SECOND:
            self._context.keep_checkpoint(self._source, self._transcript.model_dump_json())
            self._saved = time.monotonic()

    def _report(self) -> None:
        while self._begun:
            self._reached += self._begun.popleft()
        self._context.progress("transcribing", min(self._reached / self._duration, 1))
