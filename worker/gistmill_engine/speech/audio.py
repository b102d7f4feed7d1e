"""Decoding a recording's sound as a stream, in bounded memory."""

import subprocess
from collections.abc import Generator
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.context import Context
from gistmill_engine.programs import running
from gistmill_engine.speech.recording import Recording, command, damaged
from gistmill_shared.errors import GistmillError

Samples = NDArray[np.float32]

SAMPLE_RATE = 16_000
_CHUNK_SECONDS = 8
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

    def chunks(self) -> Generator[Samples]:
        recording, self.seconds = self._recording, 0
        decoding = (
            recording.opened()[str(recording.sound.index)]
            # Fills holes in the track, so that a count of samples is a time in the player.
            .filter("aresample", SAMPLE_RATE, first_pts=0, **{"async": 1})
            .output("pipe:", format="s16le", ac=1)
        )
        with (
            TemporaryFile() as errors,
            running(command(decoding), stdout=subprocess.PIPE, stderr=errors) as process,
        ):
            assert process.stdout
            peak = 0.0
            while chunk := process.stdout.read(2 * SAMPLE_RATE * _CHUNK_SECONDS):
                self.seconds += len(chunk) / 2 / SAMPLE_RATE
                refuse_if_too_long(recording.name, self.seconds, self._context)
                samples = np.divide(np.frombuffer(chunk, np.int16), 32768, dtype=np.float32)
                # A faint recording is turned up, or voice detection would take it for silence.
                peak = max(float(np.abs(samples).max()), _PEAK_DECAY * peak)
                samples *= max(_QUIET_PEAK / max(peak, _QUIET_PEAK / _MAX_GAIN), 1)
                yield samples
            self.had_errors = bool(process.wait() or errors.tell())
        if process.returncode < 0:
            raise GistmillError("crashed", f"ffmpeg died while reading {recording.name}.", 1)
        if self.had_errors and not self.seconds:
            raise damaged(recording.name)
