"""Recordings: ffmpeg decodes them, and Vosk or Whisper writes down what is said."""

from pathlib import Path

from gistmill_engine.builder import DocumentBuilder
from gistmill_engine.context import Context, Source
from gistmill_engine.speech import vosk, whisper
from gistmill_engine.speech.audio import decode, probe
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    recording = probe(file, source.name)
    context.go_slow()
    use_vosk = options.speech_engine == "vosk" or (
        options.speech_engine == "auto" and context.settings.vosk_model is not None
    )
    transcribe = vosk.transcribe if use_vosk else whisper.transcribe
    builder = DocumentBuilder()
    for paragraph in transcribe(decode(recording, context), options.language, context):
        builder.add_spoken(paragraph)
    document = builder.build(
        name=source.name,
        format=recording.format,
        media_type=recording.media_type,
        duration=recording.duration,
        read_by="vosk" if use_vosk else f"whisper-{context.settings.whisper_model}",
    )
    if not document.blocks:
        raise GistmillError("no_speech", f"No speech was found in {source.name}.")
    return document
