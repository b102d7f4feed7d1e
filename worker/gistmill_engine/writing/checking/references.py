"""Whether a sentence that opens with "He" or "She" means the same person as its source does."""

import re
from collections.abc import Sequence

from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.dictionary import may_be_a_name
from gistmill_engine.text.stop_words import stop_words
from gistmill_engine.writing.claims import Claim, quoted, speaker_of
from gistmill_engine.writing.wording import closed

_PRONOUN = re.compile(r"(?:(?:But|And|However,|Then) )?(?:[Ss]?[Hh]e|[Hh]is|[Hh]er)\b")
# Those whom a speaker names are not the speaker.
_SPEECH = re.compile(r"""["'“‘]|(?:I|We)\b""")
_NAME = re.compile(r"\b[A-Z][^\W\d_]+(?:[ -][A-Z][^\W\d_]+)*")
# After these, a name is not the subject of its sentence.
_PREPOSITION = re.compile(r"\b(?:in|on|at|of|from|to|for|with|by|near|the|last)\s$", re.IGNORECASE)
_DATELINE = re.compile(r".{0,60}?\([\w .]+\) ?(?:--|[-–—]) ")
# Rows to look back, and characters into a sentence to look for its subject.
_FARTHEST, _OPENING = 8, 50


def opens_with_pronoun(sentence: str) -> bool:
    return bool(_PRONOUN.match(sentence))


def resolved(analysis: Analysis, earlier: Sequence[Claim], claim: Claim) -> Claim:
    """The claim, or its support in its place, or it after the sentence that says who is meant."""
    if not opens_with_pronoun(claim.text):
        return claim
    row = claim.rows[0]
    naming = _naming_row(analysis, row)
    meant = _subject(analysis.texts[naming]) | _subject(speaker_of(analysis, row) or "")
    leading = next((own for own in reversed(earlier) if not opens_with_pronoun(own.text)), None)
    if leading:
        taken = _subject(leading.text)
        if naming in leading.rows or taken & meant or not (taken and meant):
            return claim
    replacement = quoted(analysis, row)
    if naming != row:
        text = f"{closed(analysis.texts[naming])} {claim.text}"
        replacement = Claim(text, list(dict.fromkeys([*claim.rows, naming])))
    if replacement.text == claim.text:
        return claim
    return replacement._replace(
        unsupported=claim.unsupported, fault=claim.fault or "unclear_reference"
    )


def _naming_row(analysis: Analysis, row: int) -> int:
    """This one, or if it opens with a pronoun too, the nearest before it whose subject is named."""
    if not opens_with_pronoun(analysis.texts[row]):
        return row
    first = max(analysis.source_rows[analysis.sources[row]].start, row - _FARTHEST)
    for before in range(row - 1, first - 1, -1):
        text = analysis.texts[before]
        if not (opens_with_pronoun(text) or _SPEECH.match(text)) and _subject(text):
            return before
    return row


def _subject(sentence: str) -> set[str]:
    """The words of its first name that may be a person's."""
    if dateline := _DATELINE.match(sentence):
        sentence = sentence[dateline.end() :]
    for found in _NAME.finditer(sentence):
        if found.start() > _OPENING:
            break
        words = {
            word for word in re.split("[ -]", found[0]) if word.lower() not in stop_words("en")
        }
        opens = not any(map(str.isalnum, sentence[: found.start()]))
        is_plain = opens and " " not in found[0] and not may_be_a_name(found[0])
        if words and not is_plain and not _PREPOSITION.search(sentence, 0, found.start()):
            return words - {"Mr", "Mrs", "Ms", "Dr"}
    return set()
