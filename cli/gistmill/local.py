"""Summarizing in this process, with no server."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from gistmill_engine.context import Context, Source
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Result
from gistmill_shared.schemas.submissions import SubmittedSource
from gistmill_shared.settings import load_settings


def summarize(text: str, *, title: str | None = None, **options: object) -> Result:
    """Summarize a text. The options are those of the HTTP API."""
    checked = parse(SubmittedSource, {"text": text, "title": title})
    source = Source(checked.title or "text", text=checked.text, title=checked.title)
    return summarize_sources([source], parse(Options, options))


def summarize_sources(sources: Sequence[Source], options: Options) -> Result:
    from gistmill_engine import pipeline

    with TemporaryDirectory(prefix="gistmill-") as scratch:
        outcome = pipeline.run(sources, options, Context(load_settings(), Path(scratch)))
    for described, document in zip(outcome.result.sources, outcome.documents, strict=True):
        described.text = document.text
    return outcome.result
