"""Running the engines over a whole recording: on every core, with progress and checkpoints."""

import math
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import closing
from itertools import chain, groupby, islice
from operator import itemgetter
from threading import get_ident
from typing import NamedTuple

from gistmill_engine.context import Context, Source
from gistmill_engine.media.audio import Sound
from gistmill_engine.media.recording import Recording
from gistmill_engine.models.allocator import reusing_memory
from gistmill_engine.readers.speech.checkpoint import Transcribed, Transcript
from gistmill_engine.readers.speech.engines import OPENING_WINDOWS, Engines
from gistmill_engine.readers.speech.languages import by_language
from gistmill_engine.readers.speech.voice import Window, Written, listen, windows
from gistmill_engine.readers.speech.whisper import Whisper
from gistmill_shared.schemas.jobs import Stage
from gistmill_shared.schemas.options import Options

_USUAL_WINDOW_SECONDS = 26
_MOST_TRACKS = 8
_PROGRESS_SECONDS = 0.25
# Each checkpoint holds every word so far, so they are spaced out as they grow.
_WORDS_SAVED_PER_SECOND = 4000


class Job(NamedTuple):
    source: Source
    options: Options
    duration: float
    # The progress to report when the end is reached.
    share: float


def transcribe(recording: Recording, job: Job, context: Context) -> tuple[Transcript, Sound]:
    """Of the first track with speech. A screen recorder's first often has only the desktop's."""
    transcript = Transcript.model_validate_json(job.source.checkpoint or "{}")
    for track in recording.hearing(transcript.sound_track).sounds[:_MOST_TRACKS]:
        sound = Sound(recording.hearing(track.index), context)
        transcript.sound_track = track.index
        context.progress("transcribing", job.share * min(transcript.end_time / job.duration, 1))
        with reusing_memory(context), closing(sound.chunks()) as chunks:
            speech = windows(listen(chunks, transcript.end_time))
            _Run(transcript, job, context).work_through(speech)
        if transcript.words:
            break
        transcript = Transcript(gaps=transcript.gaps)
    return transcript, sound


def _batch_size(windows: float, workers: int, most: int) -> int:
    """As large as the engine takes, and so that the workers finish together."""
    rounds = math.ceil(windows / (workers * most))
    return math.ceil(windows / (workers * rounds))


class _Relay(Context):
    """For loading models on any thread. Only the one that made it talks to the real context."""

    def __init__(self, context: Context) -> None:
        self.settings, self.owns_process = context.settings, context.owns_process
        self._context = context
        self._thread = get_ident()
        self.latest: tuple[Stage, float] | None = None
        self.is_over = False

    def progress(self, stage: Stage, fraction: float) -> None:
        if self.is_over:
            raise CancelledError
        if get_ident() == self._thread:
            self._context.progress(stage, fraction)
        else:
            self.latest = stage, fraction


class _Run:
    def __init__(self, transcript: Transcript, job: Job, context: Context) -> None:
        self._transcript = transcript
        self._source, self._options, self._duration, self._share = job
        self._context = context
        self._relay = _Relay(context)
        self._engines = Engines(job.options, self._relay)
        self._begun: deque[float] = deque()
        self._reached = transcript.end_time
        self._saved = time.monotonic()

    def work_through(self, speech: Iterator[Window]) -> None:
        opening = list(islice(speech, OPENING_WINDOWS))
        if not opening:
            return
        transcript = self._transcript
        first = self._engines.code_for(self._options.language or transcript.language, opening)
        first = self._writable(first, opening)
        engine = self._engines.writer(first)
        workers = engine.workers if isinstance(engine, Whisper) else self._context.settings.cores
        expected = (self._duration - transcript.end_time) / _USUAL_WINDOW_SECONDS
        size = _batch_size(max(expected, 1), workers, engine.batch)
        if len(opening) < OPENING_WINDOWS:
            size = min(size, math.ceil(len(opening) / workers))
        speech = chain(opening, speech)
        pending: deque[Future[list[Transcribed]]] = deque()
        pool = ThreadPoolExecutor(workers)
        try:
            while True:
                known = list(reversed(transcript.languages)) or [first]
                batch = list(islice(speech, min(size, self._engines.writer(known[0]).batch)))
                if not batch:
                    break
                pending.append(pool.submit(self._passages, batch, known))
                # One batch waits in line, so that no worker waits for the voice detector.
                while len(pending) > workers:
                    self._collect(pending.popleft())
            while pending:
                self._collect(pending.popleft(), is_last=not pending)
        finally:
            self._relay.is_over = True
            pool.shutdown(cancel_futures=True)

    def _writable(self, language: str, opening: Sequence[Window]) -> str:
        """`language`, or if nothing can write that, another that is spoken in the opening."""
        if not (error := self._engines.hindrance(language)):
            return language
        if not self._options.language and (listener := self._engines.listener(language)):
            for window in opening:
                for _, other in by_language(window, listener, [language], lambda *_: None):
                    if not self._engines.hindrance(other):
                        return other
        raise error

    def _passages(self, batch: Sequence[Window], known: list[str]) -> list[Transcribed]:
        """Runs on a worker."""
        listener = None if self._options.language else self._engines.listener(known[0])
        parts: list[tuple[Window, str]] = []
        for window in batch:
            if listener:
                parts += by_language(window, listener, known, self._engines.second_opinion)
                known = list(dict.fromkeys([parts[-1][1], *known]))
                self._note(window.seconds)
            else:
                parts.append((window, known[0]))
        passages: list[Transcribed] = []
        for language, alike in groupby(sorted(parts, key=itemgetter(1)), itemgetter(1)):
            passages += self._write([window for window, _ in alike], language, bool(listener))
        return sorted(passages, key=lambda passage: passage.window.start_time)

    def _write(self, parts: list[Window], language: str, is_noted: bool) -> list[Transcribed]:
        if error := self._engines.hindrance(language):
            cause = f"It seems to be in `{language}`. {error.message}"
            return [Transcribed(part, language, Written([], [part]), cause=cause) for part in parts]
        engine = self._engines.writer(language)
        written = engine.transcribe(
            parts,
            language,
            lambda part: self._note(0 if is_noted else part.seconds),
        )
        return [
            Transcribed(part, language, each, engine.name)
            for part, each in zip(parts, written, strict=True)
        ]

    def _note(self, seconds: float) -> None:
        # After an interrupt, a batch that is under way stops at its next window.
        if self._relay.is_over:
            raise CancelledError
        self._relay.latest = None
        self._begun.append(seconds)

    def _collect(self, work: Future[list[Transcribed]], is_last: bool = False) -> None:
        self._report()
        while not wait([work], _PROGRESS_SECONDS).done:
            self._report()
        transcript = self._transcript
        for passage in work.result():
            transcript.add(passage)
            transcript.end_time = passage.window.end_time
        transcript.warnings += [
            warning for warning in self._engines.warnings if warning not in transcript.warnings
        ]
        self._reached = max(self._reached, transcript.end_time)
        self._report()
        is_due = time.monotonic() - self._saved > len(transcript.words) / _WORDS_SAVED_PER_SECOND
        if is_due or is_last:
            self._context.keep_checkpoint(self._source, transcript.model_dump_json())
            self._saved = time.monotonic()

    def _report(self) -> None:
        while self._begun:
            self._reached += self._begun.popleft()
        reached = self._share * min(self._reached / self._duration, 1)
        self._context.progress(*self._relay.latest or ("transcribing", reached))
