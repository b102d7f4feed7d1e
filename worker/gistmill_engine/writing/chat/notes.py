"""The actions and decisions that instructions ask for, which a small model cannot find itself."""

import re
from collections.abc import Sequence

from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes import find_minutes
from gistmill_engine.text.tokens import terms_of
from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.chat.items import word_minutes
from gistmill_engine.writing.claims import Claim, said_by

_ACTIONS = re.compile(
    r"\b(?:action (?:items?|points?)|actions|tasks|to-?dos?|next steps|follow-ups"
    r"|who (?:is to|will|must) do|(?<!\d )minutes)\b",
    re.IGNORECASE,
)
_DECISIONS = re.compile(r"\b(?:decisions|decided|(?<!\d )minutes)\b", re.IGNORECASE)
_ASKS_FOR_ALL = """
    please list give write show extract summarize summary meeting call owner responsible person
    name due date deadline bullet point item made agreed
"""
# An action that nobody took on is listed only from this score up.
_LIKELY = 0.5


def notes_for(brief: Brief) -> list[Claim]:
    """Each with its owner and its evidence."""
    analysis, instructions = brief.analysis, brief.options.instructions or ""
    wants = bool(_DECISIONS.search(instructions)), bool(_ACTIONS.search(instructions))
    if analysis.language != "en" or not any(wants):
        return []
    likeness = Likeness(analysis, brief.context, brief.warnings)
    minutes = find_minutes(analysis, likeness, brief.context)
    actions = [own for own in minutes.actions if own.owner or own.sentences[0].score >= _LIKELY]
    minutes.decisions = minutes.decisions * wants[0]
    minutes.actions = (actions or minutes.actions) * wants[1]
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


def wants_them_as_they_are(brief: Brief) -> bool:
    """Whether the instructions ask for the list alone, with no choice or manner of their own."""
    asked = _DECISIONS.sub("", _ACTIONS.sub("", brief.options.instructions or ""))
    is_plain = set(terms_of(asked, "en")) <= set(terms_of(_ASKS_FOR_ALL, "en"))
    return is_plain and brief.language == brief.analysis.language


def with_the_rest(claims: Sequence[Claim], notes: Sequence[Claim]) -> list[Claim]:
    """A small model skips some items, so they are put back."""
    told = {claim.text for claim in claims}
    return [*claims, *(note for note in notes if note.text not in told)]
