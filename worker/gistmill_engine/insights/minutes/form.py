"""Whether an item's words alone would pass for an action or a decision."""

import re
from collections.abc import Sequence

from gistmill_engine.insights.minutes.cues import CHOICE
from gistmill_engine.insights.minutes.items import LIKELY, Item
from gistmill_engine.insights.minutes.scoring import LONG_MEETING
from gistmill_engine.insights.minutes.talk import Line

# In a short conversation, and in a long one, where a sentence of more has run on.
_MOST_WORDS = (70, 50)
# With this chance, a sentence need not have the usual wording.
_UNMISTAKABLE = 0.7
_LONG_AGO = re.compile(
    r"(?:Last (?:year|month)|(?:Back in|In) (?:19|20)\d\d|[\w ]+ ago),? \w+ \w+ed\b"
)
_WE = re.compile(r"^(?:\w+,? )?(?:we|let's)\b", re.IGNORECASE)
# Code, a link, an issue's title, a mere report, or a chair who calls a speaker, an item or a break.
_NO_BUSINESS = re.compile(
    r"[{}]|^https?://|#\d+$|\b(?:go|turn|come)(?:ing)?(?: back| now| over)* to (?:Mrs?|Ms|Dr)\b"
    r"|^(?:The |Our )?(?i:first|second|third|next|last) (?:item|topic) is\b"
    r"|\btake a (?:[\w-]+ ){0,2}(?:break|recess)\b|\bstand adjourned|\bI can confirm that\b"
)


def reads_as_one(lines: Sequence[Line], item: Item) -> bool:
    last = lines[item.said[-1]]
    if last.label:
        return not all(lines[row].only_retracts for row in item.said)
    is_long = len(lines) >= LONG_MEETING
    length = sum(len(lines[row].text.split()) for row in item.told)
    if last.only_retracts or last.is_fragment or length > _MOST_WORDS[is_long]:
        return False
    # In loose talk, an "it" is often left unexplained.
    leans = last.is_bare or (last.points_back and not (is_long and item.merit >= LIKELY))
    if leans and item.about is None and item.topic is None:
        return False
    fits = _is_action if item.kind == "action" else _is_decision
    return fits(last, item, is_long) and not _NO_BUSINESS.search(last.text)


def _is_action(line: Line, item: Item, is_long: bool) -> bool:
    if "question" in line.cues and "request" not in line.cues and not item.support:
        return False
    if line.task is None:
        if "taken" in line.cues or (line.is_bare and "promise" in line.cues):
            return True
        is_given = item.owner and "assign" in line.cues and item.chance >= LIKELY
        is_listed = is_long and item.chance >= _UNMISTAKABLE
        return bool(is_given or (is_listed and "promise" not in line.cues))
    if is_long or (item.chance >= LIKELY and item.owner):
        return True
    return not line.cues & {"hedge", "procedure"} or "request" in line.cues


def _is_decision(line: Line, item: Item, is_long: bool) -> bool:
    is_offer = "question" in line.cues or ("tentative" in line.cues and not is_long)
    is_offer = is_offer or line.text.startswith("If ")
    is_objection = "no" in line.cues and not line.cues & CHOICE
    if _LONG_AGO.match(line.text):
        return False
    if "open" in line.cues or is_objection or (is_offer and not item.support):
        return False
    if is_long:
        is_vague = len(line.subject) < 2 and item.about is None
        return not is_vague and (item.chance >= LIKELY or bool(line.cues & CHOICE))
    if item.chance < LIKELY:
        is_firm = not line.cues & {"hedge", "procedure", "past"}
        return bool(is_firm and _WE.search(line.text))
    return item.chance >= _UNMISTAKABLE or bool(line.cues & CHOICE)
