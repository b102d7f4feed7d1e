"""Recordings: ffmpeg decodes them, and Vosk or Whisper writes down what is said."""

from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.media.audio import refuse_if_too_long
from gistmill_engine.media.recording import Recording, measure, probe
from gistmill_engine.readers.builder import DocumentBuilder, Spoken
from gistmill_engine.readers.speech.subtitle_track import read_subtitles
from gistmill_engine.readers.speech.transcribing import transcribe
from gistmill_engine.readers.speech.transcript import paragraphs
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Notice


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    recording = probe(file, source.name, options.language)
    refuse_if_too_long(source.name, recording.duration or 0, context)
    context.go_slow()
    duration = recording.duration or measure(recording) or 1
    refuse_if_too_long(source.name, duration, context)
    may_use_subtitles = options.speech_engine == "auto" and not source.checkpoint
    subtitles = may_use_subtitles and read_subtitles(recording, duration, options.language, context)
    return subtitles or _transcribed(recording, duration, source, options, context)


def _transcribed(
    recording: Recording, duration: float, source: Source, options: Options, context: Context
) -> Document:
    transcript, sound = transcribe(recording, duration, source, options, context)
    if not transcript.words or not transcript.language:
        raise GistmillError("no_speech", f"No speech was found in {source.name}.")
    if sound.had_errors and sound.seconds < 0.98 * duration - 1:
        message = f"{source.name} is damaged: only its first {sound.seconds:.0f} s could be heard."
        transcript.warnings.append(Notice(code="recording_cut_short", message=message))
    # The last frame of sound is filled out with silence, and a word may reach into that.
    end = round(sound.seconds, 3)
    words = [
        Spoken(text, min(start, end), min(stop, end)) for text, start, stop in transcript.words
    ]
    builder = DocumentBuilder()
    for paragraph in paragraphs(words, transcript.language):
        builder.add_spoken(paragraph)
    return builder.build(
        name=source.name,
        format=recording.format,
        media_type=recording.media_type,
        sound_track=transcript.sound_track,
        read_by=transcript.read_by,
        language=transcript.language,
        # A sound file's stated length is often only a guess from its first bytes.
        duration=round(max(sound.seconds, duration if recording.picture else 0), 3),
        warnings=transcript.warnings,
    )
