"""Recordings: ffmpeg decodes them, and Vosk or Whisper writes down what is said."""

from collections.abc import Sequence
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.media.audio import Sound, refuse_if_too_long
from gistmill_engine.media.recording import Recording, measure, probe
from gistmill_engine.models.store import carrying_on
from gistmill_engine.readers.builder import DocumentBuilder, Spoken
from gistmill_engine.readers.speech.speakers import find_speakers
from gistmill_engine.readers.speech.subtitle_track import read_subtitles
from gistmill_engine.readers.speech.transcribing import Job, transcribe
from gistmill_engine.readers.speech.transcript import turns
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Notice

# Of the progress. The rest is for finding the speakers.
_TRANSCRIBING_SHARE = 0.75


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    recording = probe(file, source.name, options.language)
    refuse_if_too_long(source.name, recording.duration or 0, context)
    context.go_slow()
    duration = recording.duration or measure(recording) or 1
    refuse_if_too_long(source.name, duration, context)
    if earlier := _earlier_transcript(source, options):
        sound = Sound(recording.hearing(earlier.sound_track), context)
        return _laid_out(earlier, sound, options, context, 0)
    # Subtitles do not time their words, so a count of speakers could not be kept to.
    is_counted = isinstance(options.speakers, int)
    may_use_subtitles = options.speech_engine == "auto" and not (source.checkpoint or is_counted)
    subtitles = may_use_subtitles and read_subtitles(recording, duration, options.language, context)
    return subtitles or _transcribed(recording, duration, source, options, context)


def _earlier_transcript(source: Source, options: Options) -> Document | None:
    """What was read before, if only `speakers` has changed since."""
    earlier = source.outdated
    if not earlier or earlier.read_by == "subtitles" or not earlier.cues:
        return None
    return (
        None if options.differ_from(earlier.read_with | {"speakers": options.speakers}) else earlier
    )


def _transcribed(
    recording: Recording, duration: float, source: Source, options: Options, context: Context
) -> Document:
    share = 1 if options.speakers == "off" else _TRANSCRIBING_SHARE
    transcript, sound = transcribe(recording, Job(source, options, duration, share), context)
    if not transcript.words or not transcript.language:
        found = "could be made out" if transcript.gaps else "was found"
        raise GistmillError("no_speech", f"No speech {found} in {source.name}.")
    transcript.warnings += transcript.gap_warnings(source.name)
    if sound.had_errors and sound.seconds < 0.98 * duration - 1:
        message = f"{source.name} is damaged: only its first {sound.seconds:.0f} s could be heard."
        transcript.warnings.append(Notice(code="recording_cut_short", message=message))
    # The last frame of sound is filled out with silence, and a word may reach into that.
    end = round(sound.seconds, 3)
    builder = DocumentBuilder()
    builder.add_spoken(
        Spoken(text, min(start, end), min(stop, end)) for text, start, stop in transcript.words
    )
    unbroken = builder.build(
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
    return _laid_out(unbroken, sound, options, context, share)


def _laid_out(
    document: Document, sound: Sound, options: Options, context: Context, done: float
) -> Document:
    """A transcript's words in turns and paragraphs. `done` is the progress so far."""

    def progress(fraction: float) -> None:
        context.progress("transcribing", done + (1 - done) * fraction)

    text = document.text
    words = [
        Spoken(" " * text[start - 1 : start].isspace() + text[start:end], start_time, end_time)
        for start, end, start_time, end_time in document.cues
    ]
    warnings = [warning for warning in document.warnings if warning.code != "missing_model"]
    speakers: Sequence[str | None] = [None] * len(words)
    if options.speakers != "off":
        count = None if options.speakers == "auto" else options.speakers
        try:
            speakers = find_speakers(words, sound, count, context, progress)
        except GistmillError as error:
            warnings.append(carrying_on(error, "Speakers are not told apart."))
        progress(1)
    builder = DocumentBuilder()
    for speaker, paragraph in turns(words, speakers, document.language or "en"):
        builder.add_spoken(paragraph, speaker)
    laid_out = builder.build(name=document.name, format=document.format, read_by=document.read_by)
    parts = {name: getattr(laid_out, name) for name in ("text", "blocks", "cues")}
    return document.model_copy(update=parts | {"warnings": warnings})
