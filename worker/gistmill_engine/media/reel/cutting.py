"""Cutting clips out of recordings and joining them, with ffmpeg.

Sound is joined as samples and pictures as counted frames, so that however many clips there are,
the two never drift more than half a frame apart.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ffmpeg

from gistmill_engine.context import Context
from gistmill_engine.media.recording import Recording, command, without_holes
from gistmill_engine.media.reel.clips import ROUNDING_SECONDS, Clip
from gistmill_engine.programs import output_of
from gistmill_shared.errors import GistmillError

_FRAME_RATE = 30
_SAMPLE_RATE = 48_000
_RAW_SOUND = {"format": "s16le", "ar": _SAMPLE_RATE, "ac": 2}
_SAMPLE_BYTES = 4
_LONG_SIDE, _SHORT_SIDE = 1280, 720
# Some formats can seek only roughly, and some decoders need a run-up.
_RUN_UP_SECONDS = 3
_FADE_SECONDS = 0.01


def cut(
    clips: Sequence[Clip], recordings: Sequence[Recording], seconds: float | None, context: Context
) -> Path:
    folder = context.scratch() / "reel"
    folder.mkdir(exist_ok=True)
    size = _frame_size(recordings)
    total, elapsed = sum(clip.seconds for clip in clips), 0.0
    parts: list[str] = []
    with (folder / "sound.raw").open("wb") as sound:
        for clip in clips:
            recording, part = recordings[clip.source], folder / f"{len(parts)}.mp4"
            frames = round((elapsed + clip.seconds) * _FRAME_RATE) - round(elapsed * _FRAME_RATE)
            elapsed += clip.seconds
            first, *others = _sound_of(clip, recording, folder / "clip.raw")
            if size and frames:
                # Starting ffmpeg costs as much as cutting a short clip, so one run does both.
                first = ffmpeg.merge_outputs(
                    first, _pictures_of(clip, recording, size, frames, part)
                )
                parts.append(f"file {part.name}\n")
            for run in (first, *others):
                _run(run, recording.name)
            with (folder / "clip.raw").open("rb") as samples:
                shutil.copyfileobj(samples, sound)
            # Where the track ends before the clip does, this adds silence.
            sound.truncate(sound.seek(round(elapsed * _SAMPLE_RATE) * _SAMPLE_BYTES))
            context.progress("cutting", elapsed / total)
    streams = [ffmpeg.input(f"file:{folder / 'sound.raw'}", **_RAW_SOUND)]
    if parts:
        (folder / "parts.txt").write_text("".join(parts))
        streams.insert(0, ffmpeg.input(f"file:{folder / 'parts.txt'}", format="concat"))
    reel = folder / ("reel.mp4" if parts else "reel.m4a")
    options = {"vcodec": "copy", "acodec": "aac", "aac_coder": "fast", "movflags": "+faststart"}
    limit = max((seconds or total + 1) - ROUNDING_SECONDS, ROUNDING_SECONDS)
    _run(ffmpeg.output(*streams, f"file:{reel}", t=f"{limit:.3f}", **options), "the recording")
    return reel


def _frame_size(recordings: Sequence[Recording]) -> tuple[int, int] | None:
    """The first picture's shape, no larger than 720p, in the even numbers that H.264 needs."""
    for recording in recordings:
        if picture := recording.picture:
            short, long = sorted((picture.width, picture.height))
            scale = min(_LONG_SIDE / long, _SHORT_SIDE / short, 1)
            width, height = (round(side * scale / 2) for side in (picture.width, picture.height))
            return 2 * max(width, 1), 2 * max(height, 1)
    return None


def _track_from(clip: Clip, recording: Recording, index: int) -> tuple[Any, str]:
    """A track from a little before the clip, and the time in it at which the clip starts."""
    skipped = max(int(clip.start) - _RUN_UP_SECONDS, 0)
    # An accurate seek would drop a slide that was put up before the clip and is still showing.
    seek = {"ss": skipped, "noaccurate_seek": None} if skipped else {}
    return recording.opened(**seek)[str(index)], f"{clip.start - skipped:.4f}"


def _sound_of(clip: Clip, recording: Recording, file: Path) -> list[Any]:
    """The runs that write it, in order."""
    track, start = _track_from(clip, recording, recording.sound.index)
    decoded = f"file:{file.with_suffix('.nut')}"
    stretch = track.filter("atrim", end=f"{float(start) + clip.seconds + 1:.4f}")
    first_run, sound = without_holes(recording, stretch, _SAMPLE_RATE, decoded)
    trimming = (
        sound.filter("atrim", start=start, duration=f"{clip.seconds:.4f}")
        .filter("asetpts", "PTS-STARTPTS")
        .filter("afade", "in", d=_FADE_SECONDS)
        .filter("afade", "out", st=f"{max(clip.seconds - _FADE_SECONDS, 0):.4f}", d=_FADE_SECONDS)
        .output(f"file:{file}", **_RAW_SOUND)
    )
    return [first_run, trimming] if first_run else [trimming]


def _pictures_of(
    clip: Clip, recording: Recording, size: tuple[int, int], frames: int, file: Path
) -> Any:
    width, height = size
    if recording.picture:
        track, start = _track_from(clip, recording, recording.picture.index)
        shape = recording.picture.width / recording.picture.height
        fitted = min(width, round(height * shape)), min(height, round(width / shape))
        pictures = (
            track.filter("setpts", f"PTS-{start}/TB")
            .filter("tpad", stop=-1, stop_mode="clone")
            .filter("fps", _FRAME_RATE, start_time=0)
            .filter("scale", *(max(side + side % 2, 2) for side in fitted))
            .filter("pad", width, height, -1, -1)
        )
    else:
        pictures = ffmpeg.input(f"color=size={width}x{height}:rate={_FRAME_RATE}", format="lavfi")
    counted = pictures.filter("trim", end_frame=frames).filter("setsar", 1)
    return counted.output(
        f"file:{file}",
        vcodec="libx264",
        preset="veryfast",
        pix_fmt="yuv420p",
        # Without B-frames, cutting the joined stream short cuts it exactly.
        bf=0,
        map_metadata=-1,
        map_chapters=-1,
    )


def _run(output: Any, name: str) -> None:
    answer = output_of(command(output))
    if b"Unknown encoder" in answer.stderr:
        raise GistmillError("missing_program", "A reel needs an ffmpeg that has libx264 and aac.")
    if answer.returncode:
        raise GistmillError("corrupt_file", f"ffmpeg could not cut a reel from {name}.")
