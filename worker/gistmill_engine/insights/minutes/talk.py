"""The sentences of a conversation, tidied, with who said each and in which turn."""

import re
from dataclasses import dataclass

from gistmill_engine.insights.minutes.cues import cues_of
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.schemas.results import unwrapped

_HESITATION = re.compile(
    r"(?:, )?(?<![\w-])(?:[Uu]+[hm]+|[Ee]rm?|[Ee]hm?|Em(?=,)|[Hh]m+|[Mm]h?m+)(?![\w-]),?"
)
_FILLER = re.compile(r", (?:you know|I mean|like),(?= )|(?<= )([b-hj-z]h?) (?=\1)")
_STAMMER = re.compile(r"\b((?:[a-z']+ ){0,2}[a-z']+)(?:[,-]? \1\b(?!['-]))+", re.IGNORECASE)
_SAID_TWICE = frozenset({"that", "had", "very"})
_LEAD_IN = re.compile(
    r"^(?:\W*(?:(?:so|and|but|okay|ok|yeah|alright|oh|anyway)\b(?! far| that)"
    r"|(?:well|right|great|good|sure|yes|fine|then|also|now|actually|all right|i mean|you know"
    r"|(?:hi|hello|hey|dear) (?:all|team|both|everyone))(?=,))[,. ]+)+",
    re.IGNORECASE,
)
# What a note-taker puts over or before such lines.
_LABELS = {
    "action": re.compile(r"\W*(?:action(?: item| point)?s?|to[- ]?dos?|next steps?)\W*", re.I),
    "decision": re.compile(r"\W*(?:(?:decision|conclusion|resolution)s?\W*)+", re.I),
}
_LONGEST_SENTENCE = 600


@dataclass(frozen=True)
class Line:
    """One sentence. `label` is "action" or "decision" where a note-taker has said so."""

    text: str
    speaker: str | None
    turn: int
    cues: frozenset[str]
    label: str | None


def lines_of(analysis: Analysis) -> list[Line]:
    """One for each row of the analysis."""
    headings = {heading.row: heading.text for heading in analysis.headings}
    lines: list[Line] = []
    turn, last, listed, opener = 0, None, None, 0
    places = zip(analysis.sources.tolist(), analysis.blocks.tolist(), strict=True)
    for row, (source, index) in enumerate(places):
        block = analysis.documents[source].blocks[index]
        text, speaker = _fluent(analysis.texts[row]), block.speaker
        if row in headings:
            listed, opener = _label(headings[row]), index - 1
        elif block.kind != "item" and index > opener + 1:
            listed = None
        if opening := _label(text):
            listed, opener = opening, index
        label = _label(speaker or "")
        speaker = None if label else speaker
        if own := _label(text.partition(":")[0]):
            label, text = own, text.partition(":")[2].strip("* ")
        turn += last != (last := (source, speaker or index))
        shown = capitalized(_LEAD_IN.sub("", text).lstrip(", ") or text)
        cues = cues_of(shown) | (cues_of(text[:20]) & {"yes", "contrast"})
        lines.append(Line(shown, speaker, turn, cues, label or listed))
    return lines


def _fluent(sentence: str) -> str:
    """Without the hesitations and repeats of speech."""
    text = unwrapped(_HESITATION.sub("", unwrapped(sentence).replace("’", "'")))
    text = _FILLER.sub("", text)
    if len(text) <= _LONGEST_SENTENCE:
        text = _STAMMER.sub(lambda said: said[0] if said[1] in _SAID_TWICE else said[1], text)
    return text


def capitalized(text: str) -> str:
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if first.islower() and "/" not in first else text


def _label(text: str) -> str | None:
    return next((name for name, form in _LABELS.items() if form.fullmatch(text[:60])), None)
