"""In a thread, a chat or a short meeting, the later sentence that changes a plan."""

import re

import numpy as np

from gistmill_engine.patterns import lazy
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.word_classes import CALENDAR

_CHANGES = lazy(
    r"\b(?:instead|after all|no longer|scratch that|(?:change of|new) (?:plan|date|time|venue)s?"
    r"|correction|(?:ignore|disregard) (?:my|that|the)|second thoughts?|changed? (?:\w+ )?to"
    r"|postpon\w+|reschedul\w+|cancel+(?:ed|ing)|call(?:ed|ing)? off|is off|fell through"
    r"|(?:mov|push|switch|delay)(?:e|ed|ing)? (?:\w+ ){0,4}(?:to|back|until)"
    r"|(?:is|will|'ll) now)\b",
    re.IGNORECASE,
)
# What a plan fixes: a day, a time or a price.
_PARTICULARS = lazy(
    rf"\b(?:\d\d?(?:st|nd|rd|th)? )?(?:{'|'.join(CALENDAR).title()})\b(?: \d\d?\b)?"
    r"|\b\d\d?(?::\d\d|(?= ?[ap]\.?m\b))|[$£€]\d[\d,.]*\d"
)
_PLANS = lazy(
    r"\b(?:let['’]s|will|shall|going (?:to|with)|plan\w*|propos\w+|suggest|agreed?|decided|booked"
    r"|scheduled|confirmed|deadline|due)\b|['’]ll\b",
    re.IGNORECASE,
)
# The cosine of two sentences on one matter. In a longer thread, more are alike by chance.
_ALIKE, _ALIKE_IN_LONG, _LONG = 0.05, 0.2, 100
# "Change of plan." leaves it to the next sentence to say what the change is.
_FEWEST_TERMS = 4
# Each costs a pass over the text.
_MOST_CHANGES = 200


def revisions(analysis: Analysis) -> dict[int, int]:
    """For each sentence that a later message revises, the last sentence to do so."""
    texts = analysis.texts
    if analysis.language != "en" or not (analysis.has_messages or _is_short_talk(analysis)):
        return {}
    messages = _message_order(analysis)
    particulars = [set(_PARTICULARS.findall(text)) for text in texts]
    changes = [bool(_CHANGES.search(text)) for text in texts]
    for row in range(len(texts) - 2, -1, -1):
        is_bare = analysis.lengths[row] < _FEWEST_TERMS and not particulars[row]
        if changes[row] and is_bare and messages[row] == messages[row + 1]:
            changes[row : row + 2] = False, True
    is_plan = [bool(own or _PLANS.search(t)) for own, t in zip(particulars, texts, strict=True)]
    telling = [
        row
        for row, text in enumerate(texts)
        if changes[row] or (analysis.has_messages and particulars[row] and _PLANS.search(text))
        if not text.endswith("?")
    ]
    least = np.interp(len(texts), [0, _LONG], [_ALIKE, _ALIKE_IN_LONG])
    revised: dict[int, int] = {}
    for later in sorted(telling, key=messages.__getitem__)[-_MOST_CHANGES:]:
        likeness, new = analysis.likeness_to(later), particulars[later]
        plans = [
            row
            for row in np.flatnonzero(likeness >= least).tolist()
            if is_plan[row] and messages[row] < messages[later]
            if changes[later] or (particulars[row] - new and new - particulars[row])
        ]
        if plans:
            revised[plans[likeness[plans].argmax()]] = later
    return revised


def _is_short_talk(analysis: Analysis) -> bool:
    """In a long one, people say "instead" and "move to" of anything."""
    blocks = (block for document in analysis.documents for block in document.blocks)
    return analysis.sentence_count < _LONG and any(block.speaker for block in blocks)


def _message_order(analysis: Analysis) -> list[tuple[int, ...]]:
    """For each sentence. A pasted thread often has its newest message first."""
    if not analysis.has_messages:
        return list(zip(analysis.sources.tolist(), analysis.blocks.tolist(), strict=True))
    places = zip(analysis.sources.tolist(), analysis.starts.tolist(), strict=True)
    parts = [(source, analysis.documents[source].part_at(start)) for source, start in places]
    return [(source, part.rank, part.start) for source, part in parts]
