"""Keeping who said it with a sentence that is taken from a conversation."""

import re

from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.tokens import count_words
from gistmill_engine.writing.chat.reading import Reading
from gistmill_engine.writing.checking import Check
from gistmill_engine.writing.claims import Claim, said_by, speaker_of, spoken
from gistmill_engine.writing.wording import closed

_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
# A shorter quotation, such as "Okay, great.", says nothing by itself.
_FEWEST_WORDS = 4


def attributed(analysis: Analysis, reading: Reading, check: Check, sentence: str) -> Claim | None:
    """As `check`, but what was said in a conversation keeps its speaker or its owner."""
    if copied := next((note for note in reading.notes if closed(note.text) == sentence), None):
        return copied
    if not (claim := check(sentence)):
        return None
    row = claim.rows[0]
    if claim.fault:
        if note := next((note for note in reading.notes if row in note.rows), None):
            return claim._replace(text=note.text, rows=note.rows)
        claim = claim._replace(text=closed(spoken(analysis, row)))
        if speaker_of(analysis, row) and count_words(claim.text) < _FEWEST_WORDS:
            return None
    speakers = {speaker_of(analysis, own) for own in reading.rows} - {None}
    is_named = any(speaker and speaker in claim.text for speaker in speakers)
    if len(speakers) > 1 and _FIRST_PERSON.search(claim.text) and (claim.fault or not is_named):
        return claim._replace(text=said_by(speaker_of(analysis, row), claim.text))
    return claim
