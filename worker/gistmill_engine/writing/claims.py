"""A sentence of a written summary, with what stands behind it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gistmill_engine.insights.speech import fluent
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.writing.wording import closed
from gistmill_shared.schemas.results import unwrapped

Fault = Literal[
    "unsupported_facts", "not_supported", "condition_dropped", "unclear_reference", "misread"
]
REASONS: dict[Fault, str] = {
    "unsupported_facts": "The model wrote a name or a number that the source does not have.",
    "not_supported": "The model's sentence does not follow from the source.",
    "condition_dropped": "The model left out a condition that the source sets.",
    "unclear_reference": "The model's sentence left it unclear who is meant.",
    "misread": "The source has a character that the model cannot read.",
}


class Claim(NamedTuple):
    text: str
    # Those that support it, the best first.
    rows: list[int]
    unsupported: Sequence[str] = ()
    # Why the source's own words stand here, in place of the model's.
    fault: Fault | None = None


def quoted(analysis: Analysis, row: int) -> Claim:
    return Claim(closed(analysis.texts[row]), [row])


def unchanged(analysis: Analysis, rows: Sequence[int]) -> list[Claim]:
    return [Claim(unwrapped(analysis.texts[row]), [row]) for row in rows]


def said_by(speaker: str | None, text: str) -> str:
    return f"{speaker}: {text}" if speaker and not text.startswith(speaker) else text


def spoken(analysis: Analysis, row: int) -> str:
    """On one line, and if it is English speech, without its hesitations."""
    text = unwrapped(analysis.texts[row])
    is_speech = analysis.language == "en" and speaker_of(analysis, row)
    return (is_speech and fluent(text)) or text


def speaker_of(analysis: Analysis, row: int) -> str | None:
    return analysis.documents[int(analysis.sources[row])].blocks[int(analysis.blocks[row])].speaker
