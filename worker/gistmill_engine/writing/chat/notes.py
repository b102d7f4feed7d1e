"""The actions and decisions that instructions ask for, which a small model cannot find itself."""

import re

from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes import find_minutes
from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.chat.items import word_minutes
from gistmill_engine.writing.claims import Claim, said_by

_ACTIONS = re.compile(
    r"\b(?:action (?:items?|points?)|actions|tasks|to-?dos?|next steps|follow-ups"
    r"|who (?:is to|will|must) do|(?<!\d )minutes)\b",
    re.IGNORECASE,
)
_DECISIONS = re.compile(r"\b(?:decisions|decided|(?<!\d )minutes)\b", re.IGNORECASE)


def notes_for(brief: Brief) -> list[Claim]:
    """Each with its owner and its evidence."""
    analysis, instructions = brief.analysis, brief.options.instructions or ""
    wants = bool(_DECISIONS.search(instructions)), bool(_ACTIONS.search(instructions))
    if analysis.language != "en" or not any(wants):
        return []
    likeness = Likeness(analysis, brief.context, brief.warnings)
    minutes = find_minutes(analysis, likeness, brief.context)
    minutes.decisions, minutes.actions = minutes.decisions * wants[0], minutes.actions * wants[1]
    word_minutes(brief, minutes)
    places = zip(analysis.sources.tolist(), analysis.starts.tolist(), strict=True)
    row_at = {place: row for row, place in enumerate(places)}
    return [
        Claim(
            said_by(minute.owner, minute.text),
            [row_at[own.source, own.start] for own in minute.sentences],
        )
        for minute in minutes.decisions + minutes.actions
    ]
