"""The one way through the engine: sources, documents, a result."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.fetch.links import download_links, fetch
from gistmill_engine.media.reel import make_reel, require_recording
from gistmill_engine.readers import check_suits, read_file, read_text
from gistmill_engine.readers.limits import check_length
from gistmill_engine.summary import summarize
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Result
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
    documents: list[Document] = []
    originals: list[Source] = []
    wants_reel = "reel" in options.include
    for given in download_links(sources, context):
        source, document = (
            (given, given.document) if given.document else _read(given, options, context)
        )
        if given.speaker_names:
            document = document.with_speakers(given.speaker_names)
        originals.append(source)
        documents.append(document)
        if wants_reel:
            require_recording(source, document)
        check_length(sum(len(each.text) for each in documents), "The job", context.settings)
    context.progress("summarizing", 0)
    result = summarize(documents, options, context)
    if not wants_reel:
        return Outcome(result, documents)
    reel = make_reel(result.sentences, originals, documents, options, context)
    return Outcome(result, documents, reel)


def _read(source: Source, options: Options, context: Context) -> tuple[Source, Document]:
    """The source, with its file if that had to be downloaded, and what it says."""
    if source.text is not None:
        return source, read_text(source)
    if source.url:
        source = fetch(source, context)
    document = read_file(source, options, context)
    context.keep_document(source, document)
    return source, document
