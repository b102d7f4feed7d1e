"""Running a method's writer, once for the same text and options."""

import hashlib
from collections.abc import Callable
from importlib import import_module
from typing import TypeVar

from pydantic import TypeAdapter

from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.claims import REASONS, Claim, speaker_of
from gistmill_shared.schemas.options import LENGTHS
from gistmill_shared.schemas.results import Generated, Notice

Made = TypeVar("Made")

# Raise it when a change to the writers or the check should reach what has been kept.
_EDITION = 4
_OPTIONS = {*LENGTHS, "method", "query", "balance", "style", "instructions", "output_language"}


def compose(brief: Brief) -> tuple[list[int], list[Generated]]:
    """The supporting rows in source order, and the summary's sentences."""
    writer = import_module(f"gistmill_engine.writing.{brief.method.writer}")
    asked = brief.options.model_dump_json(include=_OPTIONS)
    claims = remembered(brief, asked, list[Claim], lambda: writer.write(brief))
    rows = sorted({row for claim in claims for row in claim.rows})
    index = {row: position for position, row in enumerate(rows)}
    return rows, [
        Generated(
            text=claim.text,
            support=sorted(map(index.__getitem__, claim.rows)),
            unsupported=list(claim.unsupported),
            replaced=Notice(code=claim.fault, message=REASONS[claim.fault])
            if claim.fault
            else None,
        )
        for claim in claims
    ]


def remembered(brief: Brief, asked: str, kind: type[Made], make: Callable[[], Made]) -> Made:
    """What an earlier job made of the same text with the same model, or else what `make` does."""
    analysis, context, settings = brief.analysis, brief.context, brief.context.settings
    models = settings.rewriting_model, settings.llm_url, settings.llm_model, settings.llm_context
    digest = hashlib.sha256(repr((_EDITION, asked, brief.language, models)).encode())
    for row, text in enumerate(analysis.texts):
        digest.update(repr((speaker_of(analysis, row), text)).encode())
    name, adapter = f"written-{digest.hexdigest()[:32]}", TypeAdapter(kind)
    if kept := context.derived(0, name):
        return adapter.validate_json(kept)
    made = make()
    # What came with a warning, such as of a model that is missing, may be done better next time.
    if not brief.warnings:
        context.keep_derived(0, name, adapter.dump_json(made))
    return made
