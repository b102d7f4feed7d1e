"""The one way through the engine: sources, documents, a result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.fetch.links import download_links
from gistmill_engine.media.reel import make_reel, require_recording
from gistmill_engine.readers import check_suits, read_file, read_text
from gistmill_engine.readers.limits import check_length
from gistmill_engine.readers.speaker_names import carried_names
from gistmill_engine.summary import summarize
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Notice, Result
from gistmill_shared.schemas.support import check_options


@dataclass(frozen=True)
class Outcome:
    result: Result
    documents: list[Document]
    reel: Path | None = None


def run(sources: Sequence[Source], options: Options, context: Context) -> Outcome:
    check_options(options)
    if all(source.text is not None for source in sources):
        check_suits(options, "txt", sources[0].name)
    read = _read_all(sources, options, context)
    originals, documents = [source for source, _ in read], [document for _, document in read]
    context.progress("summarizing", 0)
    result = summarize(documents, options, context)
    if "reel" not in options.include:
        return Outcome(result, documents)
    # Sentences count their sources among those that were not skipped.
    kept = [at for at, document in enumerate(documents) if document.blocks]
    sentences = [
        own.model_copy(update={"source": kept.index(own.source)}) for own in result.sentences
    ]
    reel = make_reel(
        sentences, [originals[at] for at in kept], [documents[at] for at in kept], options, context
    )
    return Outcome(result, documents, reel)


def _read_all(
    sources: Sequence[Source], options: Options, context: Context
) -> list[tuple[Source, Document]]:
    """A source that is skipped keeps its place, with an empty document that has the warning."""
    read: list[tuple[Source, Document]] = []
    failures, characters = {}, 0
    for given in download_links(sources, context):
        try:
            source, document = (
                (given, given.document) if given.document else _read(given, options, context)
            )
        except GistmillError as error:
            if not options.skip_failed:
                raise
            source, document = given, _unread(given, error, options)
            failures[len(read)] = error
        if source.speaker_names:
            document = document.with_speakers(source.speaker_names)
        read.append((source, document))
        if "reel" in options.include and document.blocks:
            require_recording(source, document)
        check_length(characters := characters + len(document.text), "The job", context.settings)
    if len(failures) == len(read):
        raise failures[0]
    for index in failures:
        context.keep_document(*read[index])
    return read


def _unread(source: Source, error: GistmillError, options: Options) -> Document:
    message = error.message if source.name in error.message else f"{source.name}: {error.message}"
    return Document(
        name=source.name,
        format="unread",
        read_by="none",
        text="",
        blocks=[],
        warnings=[Notice(code="source_failed", message=storable(f"{message} ({error.code})"))],
        read_with=options.reading()
        | ({"password": None} if error.code == "password_required" else {}),
    )


def _read(source: Source, options: Options, context: Context) -> tuple[Source, Document]:
    """The source, with its file if that had to be downloaded, and what it says."""
    if source.text is not None:
        document = read_text(source)
        if document.text == source.text:
            return source, document
    elif source.url:
        from gistmill_engine.fetch.reading import read_link

        source, document = read_link(source, options, context)
    else:
        document = read_file(source, options, context)
    if source.outdated and source.speaker_names:
        names = carried_names(source.speaker_names, source.outdated, document)
        source = replace(source, speaker_names=names)
    context.keep_document(source, document)
    return source, document
