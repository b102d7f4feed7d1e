"""Decoding a recording's sound as a stream, in bounded memory."""

from collections.abc import Generator
from subprocess import DEVNULL, PIPE
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.context import Context
from gistmill_engine.media.recording import Recording, command, damaged, in_stereo, without_holes
from gistmill_engine.programs import running
from gistmill_shared.errors import GistmillError

Samples = NDArray[np.float32]

SAMPLE_RATE = 16_000
_CHUNK_SECONDS = 8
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

    def chunks(self) -> Generator[Samples]:
        recording, self.seconds = self._recording, 0
        decoding = in_stereo(recording.opened()[str(recording.sound.index)], SAMPLE_RATE, "pipe:")
        filling = without_holes(recording, "pipe:").output("pipe:", format="s16le")
        with (
            TemporaryFile() as errors,
            running(command(decoding), stdout=PIPE, stderr=errors) as decoder,
            running(command(filling), stdin=decoder.stdout, stdout=PIPE, stderr=DEVNULL) as filler,
        ):
            assert decoder.stdout
            assert filler.stdout
            # So that the decoder ends if the filler does.
            decoder.stdout.close()
            peak = 0.0
            while chunk := filler.stdout.read(4 * SAMPLE_RATE * _CHUNK_SECONDS):
                self.seconds += len(chunk) / 4 / SAMPLE_RATE
                refuse_if_too_long(recording.name, self.seconds, self._context)
                samples = _in_mono(chunk)
                # A faint recording is turned up, or voice detection would take it for silence.
                peak = max(float(np.abs(samples).max()), _PEAK_DECAY * peak)
                samples *= max(_QUIET_PEAK / max(peak, _QUIET_PEAK / _MAX_GAIN), 1)
                yield samples
            self.had_errors = any((decoder.wait(), filler.wait(), errors.tell()))
        if min(decoder.returncode, filler.returncode) < 0:
            raise GistmillError("crashed", f"ffmpeg died while reading {recording.name}.", 1)
        if self.had_errors and self.seconds < _LEAST_SECONDS:
            raise damaged(recording.name)


def _in_mono(stereo: bytes) -> Samples:
    left, right = np.frombuffer(stereo, np.int16).reshape(-1, 2).T.astype(np.float32) / 32768
    # A miswired microphone inverts one channel, and then their sum is silence.
    is_inverted = np.sum((left - right) ** 2) > 4 * np.sum((left + right) ** 2)
    return np.asarray((left - right if is_inverted else left + right) / 2)
