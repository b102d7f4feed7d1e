"""Reading a recording's own subtitles, where they say all that is spoken, in its language."""

import subprocess
from collections.abc import Iterable
from contextlib import closing
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.context import Context
from gistmill_engine.media.audio import Sound
from gistmill_engine.media.recording import Recording, Track, command
from gistmill_engine.programs import running
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.captions.subtitles import add_subtitles
from gistmill_engine.readers.speech.engines import OPENING_WINDOWS, Engines
from gistmill_engine.readers.speech.voice import FRAME_SECONDS, listen, windows
from gistmill_engine.text.language import detect_language
from gistmill_shared.schemas.documents import Cue, Document
from gistmill_shared.schemas.options import ReadingOptions

_FULL_SHARE = 0.85
_SLACK_SECONDS = 1


def read_subtitles(
    recording: Recording, duration: float, language: str | None, context: Context
) -> Document | None:
    @cache
    def spoken_language() -> str | None:
        return language or recording.sound.language or _heard_language(recording, context)

    for track in recording.subtitles:
        document = _extract(recording, track, duration, context)
        if not document.cues:
            continue
        # Tracks are often unlabelled.
        document.language = track.language or detect_language(document.text)
        if spoken_language() in (document.language, None) and _is_full(
            document.cues, recording, duration, context
        ):
            return document
    return None


def _extract(recording: Recording, track: Track, duration: float, context: Context) -> Document:
    extracting = recording.opened()[str(track.index)].output("pipe:", format="srt")
    with running(command(extracting), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        captions = process.stdout.read(context.settings.max_text_characters)
    builder = DocumentBuilder()
    add_subtitles(builder, captions.decode(errors="replace").replace("\r\n", "\n"))
    return builder.build(
        name=recording.name,
        format=recording.format,
        media_type=recording.media_type,
        sound_track=recording.sound.index,
        duration=duration,
        read_by="subtitles",
    )


def _heard_language(recording: Recording, context: Context) -> str | None:
    with closing(Sound(recording, context).chunks()) as chunks:
        opening = list(islice(windows(listen(chunks)), OPENING_WINDOWS))
    return (
        Engines(ReadingOptions(speech_engine="whisper"), context).heard_language(opening)
        if opening
        else None
    )


def _is_full(cues: list[Cue], recording: Recording, duration: float, context: Context) -> bool:
    """Whether they cover nearly all the time, or failing that, nearly all the speech."""
    covered = _covered_seconds(cues, duration)
    if covered.mean() >= _FULL_SHARE:
        return True
    spoken = missed = 0
    for frame in listen(Sound(recording, context).chunks()):
        second = frame.number * FRAME_SECONDS
        context.progress("reading", second / duration)
        spoken += frame.is_voiced
        missed += frame.is_voiced and not covered[min(int(second), len(covered) - 1)]
    return missed <= (1 - _FULL_SHARE) * spoken


def _covered_seconds(cues: Iterable[Cue], duration: float) -> NDArray[np.bool_]:
    covered = np.zeros(int(duration) + 1, dtype=bool)
    for cue in cues:
        first = max(round(cue.start_time) - _SLACK_SECONDS, 0)
        covered[first : round(cue.end_time) + _SLACK_SECONDS] = True
    return covered
