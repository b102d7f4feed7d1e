"""Decoding a recording's sound as a stream, in bounded memory."""

from collections import deque
from collections.abc import Generator
from contextlib import ExitStack, closing
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.context import Context
from gistmill_engine.media.recording import Recording, command, damaged, without_holes
from gistmill_engine.programs import running
from gistmill_shared.errors import GistmillError

Samples = NDArray[np.float32]

SAMPLE_RATE = 16_000
LEVEL_SECONDS = 0.05
_LEVEL_SAMPLES = round(LEVEL_SECONDS * SAMPLE_RATE)
_CHUNK_SECONDS = 8
# Starting ffmpeg a second time would be much of the cost of a recording this short.
_KEPT_SECONDS = 120
_LEAST_SECONDS = 0.01
_QUIET_PEAK = 0.25
_MAX_GAIN = 100
_PEAK_DECAY = 0.7


def refuse_if_too_long(name: str, seconds: float, context: Context) -> None:
    hours = context.settings.max_recording_hours
    if seconds > hours * 3600:
        raise GistmillError(
            "too_large",
            f"{name} is over {hours:g} hours long. Split it, or raise "
            "GISTMILL_MAX_RECORDING_HOURS.",
        )


class Sound:
    """A recording's sound at 16 kHz in one channel, and what decoding it has shown so far."""

    def __init__(self, recording: Recording, context: Context) -> None:
        self._recording = recording
        self._context = context
        self.seconds = 0.0
        self.had_errors = False
        # Both are set once it has been decoded to the end, and the second only if it is short.
        self._levels: Samples | None = None
        self._kept: list[Samples] | None = None

    def levels(self) -> Samples:
        """The power of the left and the right channel, in a row for each `LEVEL_SECONDS`."""
        if self._levels is None:
            deque(self.chunks(), 0)
        assert self._levels is not None
        return self._levels

    def chunks(self) -> Generator[Samples]:
        if self._kept is not None:
            yield from self._kept
            return
        levels, kept, peak = [np.zeros((0, 2), np.float32)], [], 0.0
        with closing(self._decoded()) as decoded:
            for chunk in decoded:
                stereo = np.frombuffer(chunk, np.int16).reshape(-1, 2).astype(np.float32) / 32768
                levels.append(np.add.reduceat(stereo**2, range(0, len(stereo), _LEVEL_SAMPLES)))
                samples = _in_mono(*stereo.T)
                # A faint recording is turned up, or voice detection would take it for silence.
                peak = max(float(np.abs(samples).max()), _PEAK_DECAY * peak)
                samples *= max(_QUIET_PEAK / max(peak, _QUIET_PEAK / _MAX_GAIN), 1)
                if self.seconds <= _KEPT_SECONDS:
                    kept.append(samples)
                yield samples
        self._levels = np.concatenate(levels)
        self._kept = kept if self.seconds <= _KEPT_SECONDS else None

    def _decoded(self) -> Generator[bytes]:
        recording, self.seconds = self._recording, 0
        track = recording.opened()[str(recording.sound.index)]
        first_run, sound = without_holes(recording, track, SAMPLE_RATE, "pipe:")
        last_run = sound.output("pipe:", format="s16le", ar=SAMPLE_RATE, ac=2)
        with TemporaryFile() as errors, ExitStack() as stack:
            runs = [
                stack.enter_context(
                    running(command(first_run or last_run), stdout=PIPE, stderr=errors)
                )
            ]
            if first_run and (pipe := runs[0].stdout):
                filling = running(command(last_run), stdin=pipe, stdout=PIPE, stderr=DEVNULL)
                runs.append(stack.enter_context(filling))
                # So that the first run ends if the second does.
                pipe.close()
            assert runs[-1].stdout
            while chunk := runs[-1].stdout.read(4 * SAMPLE_RATE * _CHUNK_SECONDS):
                self.seconds += len(chunk) / 4 / SAMPLE_RATE
                refuse_if_too_long(recording.name, self.seconds, self._context)
                yield chunk
            codes = [run.wait() for run in runs]
            self.had_errors = any([*codes, errors.tell()])
        if min(codes) < 0:
            raise GistmillError("crashed", f"ffmpeg died while reading {recording.name}.", 1)
        if self.had_errors and self.seconds < _LEAST_SECONDS:
            raise damaged(recording.name)


def _in_mono(left: Samples, right: Samples) -> Samples:
    # A miswired microphone inverts one channel, and then their sum is silence.
    is_inverted = np.sum((left - right) ** 2) > 4 * np.sum((left + right) ** 2)
    return np.asarray((left - right if is_inverted else left + right) / 2)
