"""Which items are listed.

A long meeting seldom says outright what it settles, and half says it many times. So there the
likeliest few are listed, and the rest become their evidence.
"""

import re
from collections.abc import Sequence

from gistmill_engine.insights.minutes.cues import CHOICE
from gistmill_engine.insights.minutes.items import LIKELY, Item
from gistmill_engine.insights.minutes.scoring import KINDS, LONG_MEETING, Kind
from gistmill_engine.insights.minutes.talk import Line

SENTENCES = 3
# For every thousand sentences or part of it, besides those that are said outright.
_ROOM: dict[Kind, int] = {"action": 6, "decision": 10}
_LEAST, _ROOM_FOR_EACH_LIKELY = 0.15, 3
_OUTRIGHT: dict[Kind, frozenset[str]] = {
    "action": frozenset({"promise", "assign", "request"}),
    "decision": frozenset({"settled"}),
}
_FEWEST_WORDS = 5
# In a short conversation, and in a long one, where a sentence of more has run on.
_MOST_WORDS = (70, 45)
# A stray letter, or a sentence that starts again: "the my", "to I".
_GARBLED = re.compile(r"(?<!\S)[b-hj-z][ .]|\b(?:the|a) (?:I|we|my|the|you|in)\b|\. \"")
_SURE = 0.7
_ON_ONE_SUBJECT = 0.25
_ROWS_APART = 4


def listed(lines: Sequence[Line], items: Sequence[Item]) -> list[Item]:
    # A note-taker who lists the conclusions has left the rest out on purpose.
    if sum(item.kind == "decision" and bool(lines[item.said[0]].label) for item in items) > 2:
        items = [item for item in items if item.kind == "action" or lines[item.said[0]].label]
    if len(lines) < LONG_MEETING:
        return [item for item in items if item.chance >= LIKELY and reads_as_one(lines, item)]
    chosen: list[Item] = []
    for kind in KINDS:
        # Where little is likely, as in a lecture, the likeliest is no guide.
        likely = sum(item.kind == kind and item.chance >= LIKELY for item in items)
        own: list[Item] = []
        spare: list[Item] = []
        room = min(_ROOM[kind] * max(len(lines) / 1000, 1), _ROOM_FOR_EACH_LIKELY * likely)
        for item in sorted((i for i in items if i.kind == kind), key=lambda item: -item.chance):
            line = lines[item.said[-1]]
            is_outright = item.chance >= LIKELY and (line.label or line.cues & _OUTRIGHT[kind])
            is_whole = len(item.text(lines).split()) >= _FEWEST_WORDS
            is_next_best = len(own) < room and item.chance >= _LEAST and is_whole
            fits = (is_outright or is_next_best) and reads_as_one(lines, item)
            (own if fits else spare).append(item)
        for item in spare:
            _back_up(lines, own, item)
        chosen += own
    return sorted(chosen, key=lambda item: item.said[-1])


def reads_as_one(lines: Sequence[Line], item: Item) -> bool:
    """Whether its words alone would pass for an action or a decision."""
    last = lines[item.said[-1]]
    if last.label:
        return not all(lines[row].only_retracts for row in item.said)
    is_long, text = len(lines) >= LONG_MEETING, item.text(lines)
    length = sum(len(lines[row].text.split()) for row in item.told)
    if last.only_retracts or last.is_fragment or length > _MOST_WORDS[is_long]:
        return False
    if is_long and item.chance < _SURE and _GARBLED.search(text):
        return False
    # In loose talk, the last thing named is often not the one meant.
    is_explained = item.about is not None and (item.chance >= LIKELY or not is_long)
    if (last.is_bare or last.points_back) and item.topic is None and not is_explained:
        return False
    return (_is_action if item.kind == "action" else _is_decision)(last, item, is_long)


def _is_action(line: Line, item: Item, is_long: bool) -> bool:
    is_likely, task = item.chance >= LIKELY, line.task
    if "question" in line.cues and "request" not in line.cues and not item.support:
        return False
    if is_likely and item.owner:
        return bool(task or line.cues & {"assign", "taken", "promise"})
    if is_long and "hedge" in line.cues and item.chance < _SURE:
        return False
    if is_long and item.chance >= _SURE:
        return len(line.subject) > 1 and bool(task or not line.cues & {"promise", "assign"})
    if not task:
        return False
    is_firm = "procedure" not in line.cues and (is_likely or "hedge" not in line.cues)
    is_meant = is_likely and not is_long and bool(line.cues & {"promise", "request", "direct"})
    return is_meant or (is_firm and (task.is_work or "direct" in line.cues))


def _is_decision(line: Line, item: Item, is_long: bool) -> bool:
    is_offer = "question" in line.cues or ("tentative" in line.cues and not is_long)
    is_objection = "no" in line.cues and not line.cues & CHOICE
    is_offer = is_offer or line.text.startswith("If ")
    if "open" in line.cues or is_objection or (is_offer and not item.support):
        return False
    if item.chance < LIKELY and line.cues & {"hedge", "procedure", "past"}:
        return False
    if is_long and len(line.subject) < 2 and item.about is None:
        return False
    return item.chance >= _SURE or bool(line.cues & CHOICE)


def _back_up(lines: Sequence[Line], items: Sequence[Item], spare: Item) -> None:
    def closeness(item: Item) -> float:
        is_near = abs(item.said[-1] - spare.said[-1]) <= _ROWS_APART
        return float(item.vector @ spare.vector) + _ON_ONE_SUBJECT * is_near

    def has_room(item: Item) -> bool:
        rows = item.evidence(lines)
        return len(rows) < SENTENCES or item.is_mere_assent(lines, rows[SENTENCES - 1])

    with_room = list(filter(has_room, items))
    if with_room and closeness(closest := max(with_room, key=closeness)) >= _ON_ONE_SUBJECT:
        closest.related.append(spare.said[-1])
