"""Which earlier sentence an "it", a "that" or a "her" stands for."""

import re
from collections.abc import Sequence

from gistmill_engine.insights.minutes.scoring import LONG_MEETING, Kind
from gistmill_engine.insights.minutes.talk import Line

# The cues of a sentence that others may take up.
OFFERS: dict[Kind, frozenset[str]] = {
    "action": frozenset({"request", "need", "assign", "direct"}),
    "decision": frozenset({"propose", "tentative", "plan", "choice", "moved"}),
}
# How many lines back to look. In loose talk, only an offer just made is surely what is meant.
_REACH, _LOOSE_REACH, _DEBATE = 6, 2, 40
_SOMEONE = re.compile(r"\b(?:s?he|him|her)\b", re.IGNORECASE)
_NAMES = re.compile(r" [A-Z][a-z]|^(?!Let|It|Th|Wh)\w+'s |^(?:Dr|Mrs?|Ms) ")
_CODE = re.compile(r"\w\(|[=>{]")
_MOTION = re.compile(r"\b(?:I(?:'ll| will)? move|motion (?:to|for|that)|on the motion) \w", re.I)
_CARRIED = re.compile(r"\b(?:motion|item) (?:carrie[sd]|passe[sd]|is (?:carried|adopted))", re.I)


def meant_by(lines: Sequence[Line], row: int, kind: Kind) -> int | None:
    """An offer just made, or else the last sentence that names a subject."""
    line = lines[row]
    if _CARRIED.search(line.text):
        motions = (each for each in _before(row, _DEBATE) if _MOTION.search(lines[each].text))
        return next(motions, None)
    is_loose = len(lines) >= LONG_MEETING
    if is_loose and not line.is_bare:
        return None
    reach = _LOOSE_REACH if is_loose else _REACH
    recent = [each for each in _before(row, reach) if _names_a_subject(lines[each])]
    if _SOMEONE.search(line.text):
        recent = [each for each in recent if _NAMES.search(lines[each].text)]
    if not recent:
        return None
    turn = lines[recent[0]].turn
    last = [each for each in recent[:2] if lines[each].turn == turn]
    if kind == "action":
        offers = [each for each in last if lines[each].cues & OFFERS[kind]]
    else:
        # A proposal may be argued over before it is settled.
        offers = [each for each in recent if _is_proposal(lines[each]) and turn != line.turn]
    if is_loose:
        return next(iter(offers), None)
    # A question in passing is seldom what is meant, where the same speaker has told of something.
    return offers[0] if offers else min(last, key=lambda each: "question" in lines[each].cues)


def _before(row: int, count: int) -> range:
    return range(row - 1, max(row - count, 0) - 1, -1)


def _names_a_subject(line: Line) -> bool:
    if line.is_bare or line.points_back or line.is_fragment:
        return False
    if "no" in line.cues or _CODE.search(line.text):
        return False
    return len(line.subject) > 1 or bool(line.subject and line.cues)


def _is_proposal(line: Line) -> bool:
    return "tentative" in line.cues and "hedge" not in line.cues
