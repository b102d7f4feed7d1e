"""Looking into a recording and decoding its sound, with ffmpeg."""

import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import ffmpeg

from gistmill_engine.context import Context
from gistmill_engine.programs import require, running
from gistmill_shared.errors import GistmillError

SAMPLE_RATE = 16_000
_CHUNK_SECONDS = 300
_INPUT = {"protocol_whitelist": "file"}


@dataclass(frozen=True)
class Recording:
    file: Path
    format: str
    media_type: str
    duration: float | None


def probe(file: Path, name: str) -> Recording:
    require("ffprobe", "Reading audio and video")
    try:
        found = ffmpeg.probe(f"file:{file}", **_INPUT)
    except ffmpeg.Error:
        raise GistmillError(
            "unsupported_format", f"{name} is not a document or a recording that can be read."
        ) from None
    kinds = {stream["codec_type"] for stream in found["streams"]}
    if "audio" not in kinds:
        raise GistmillError("no_audio", f"{name} has no sound track.")
    names = found["format"]["format_name"].split(",")
    container = "mp4" if "mp4" in names else names[0]
    media_type = f"{'video' if 'video' in kinds else 'audio'}/{container}"
    return Recording(file, container, media_type, float(found["format"].get("duration", 0)) or None)


def decode(recording: Recording, context: Context) -> Iterator[bytes]:
    """16-bit mono samples, some minutes at a time."""
    command = (
        ffmpeg.input(f"file:{recording.file}", **_INPUT)
        .output("pipe:", format="s16le", ac=1, ar=SAMPLE_RATE, loglevel="quiet")
        .compile()
    )
    with running(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        seconds = 0
        while chunk := process.stdout.read(2 * SAMPLE_RATE * _CHUNK_SECONDS):
            context.progress("transcribing", seconds / (recording.duration or float("inf")))
            yield chunk
            seconds += _CHUNK_SECONDS
