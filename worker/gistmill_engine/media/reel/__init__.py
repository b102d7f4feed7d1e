"""The highlight reel: a summary's sentences, cut from their recordings into one file."""

from collections.abc import Sequence
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.media.reel.clips import plan_clips
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Sentence


def require_recording(source: Source, document: Document) -> None:
    if not document.media_type:
        raise GistmillError(
            "unsupported_option",
            f"`include=reel` needs audio or video, and {source.name} is neither.",
        )
    if not source.file or not source.file.is_file():
        raise GistmillError(
            "unsupported_option",
            f"`include=reel` needs the original of {source.name}, which is no longer kept. "
            "Send it again.",
        )


def make_reel(
    sentences: Sequence[Sentence],
    sources: Sequence[Source],
    documents: Sequence[Document],
    options: Options,
    context: Context,
) -> Path:
    """An MP4, or an M4A if no source has a picture. Each source has passed `require_recording`."""
    from gistmill_engine.media.recording import probe
    from gistmill_engine.media.reel.cutting import cut

    context.go_slow()
    context.progress("cutting", 0)
    recordings = [
        probe(source.file, source.name).hearing(document.sound_track)
        for source, document in zip(sources, documents, strict=True)
        if source.file
    ]
    clips = plan_clips(sentences, documents, options.seconds)
    return cut(clips, recordings, options.seconds, context)
