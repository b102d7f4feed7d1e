"""Keeping who said it with a sentence that is taken from a conversation."""

import re

from gistmill_engine.insights.speech import capitalized
from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.chat.notes import wants_them_as_they_are
from gistmill_engine.writing.chat.reading import Reading
from gistmill_engine.writing.checking import Check
from gistmill_engine.writing.claims import Claim, said_by, speaker_of, spoken
from gistmill_engine.writing.wording import closed

_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
# A shorter quotation, such as "Okay, great.", says nothing by itself.
_FEWEST_WORDS = 4


def attributed(brief: Brief, reading: Reading, check: Check, sentence: str) -> Claim | None:
    """As `check`, but what was said in a conversation keeps its speaker or its owner."""
    if copied := next((note for note in reading.notes if closed(note.text) == sentence), None):
        return copied
    if not (claim := check(sentence)):
        return None
    analysis, row = brief.analysis, claim.rows[0]
    note = next((note for note in reading.notes if row in note.rows), None)
    # A note has been worded and checked, and a second wording can only stray from it.
    if not claim.fault and not (note and wants_them_as_they_are(brief)):
        speakers = filter(None, (speaker_of(analysis, own) for own in reading.evidence))
        is_named = any(speaker in sentence for speaker in speakers)
        return claim if is_named else claim._replace(text=_with_speaker(brief, row, sentence))
    if not note and brief.is_conversation and analysis.words[row] < _FEWEST_WORDS:
        return None
    replacement = note or quotation(brief, row)
    return replacement._replace(unsupported=claim.unsupported, fault=claim.fault)


def quotation(brief: Brief, row: int) -> Claim:
    return Claim(_with_speaker(brief, row, closed(spoken(brief.analysis, row))), [row])


def _with_speaker(brief: Brief, row: int, text: str) -> str:
    text = capitalized(text) if brief.is_conversation else text
    is_needed = brief.is_conversation and _FIRST_PERSON.search(text)
    return said_by(speaker_of(brief.analysis, row), text) if is_needed else text
