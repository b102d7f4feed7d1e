"""Which items are weighed, and which of them are listed.

A long meeting seldom says outright what it settles, and half says it many times. So there the
best few are listed, and the rest become their evidence.
"""

from collections.abc import Sequence

from gistmill_engine.insights.minutes.cues import UNDOING
from gistmill_engine.insights.minutes.form import reads_as_one
from gistmill_engine.insights.minutes.items import LIKELY, Item
from gistmill_engine.insights.minutes.scoring import KINDS, LONG_MEETING, Kind
from gistmill_engine.insights.minutes.talk import Line

SENTENCES = 3
# Of a long meeting, for every thousand sentences: the likeliest that are weighed, and the best
# that are listed besides any that are sure.
_WEIGHED: dict[Kind, int] = {"action": 24, "decision": 44}
_ROOM: dict[Kind, int] = {"action": 6, "decision": 9}
# Items are compared in pairs, so only the likeliest of a vast text are.
_MOST_WEIGHED = 300
# The least chance of the likeliest, and of any other.
_WORTH_A_LOOK, _WORTH_WEIGHING = 0.3, 0.1
_LEAST_MERIT, _SURE = 0.35, 0.5
# In a short conversation, the least mean of the chance and the merit of one that is not likely.
_FAIR = 0.4
# In a long meeting that has a sure one of the kind.
_NEXT_BEST: dict[Kind, float] = {"action": 0.16, "decision": 0.25}
_ON_ONE_SUBJECT = 0.25
_ROWS_APART = 4


def shortlisted(lines: Sequence[Line], items: Sequence[Item]) -> list[Item]:
    """Those that may be listed, may be evidence, or may undo one that is."""
    if not any(item.chance >= _WORTH_A_LOOK and reads_as_one(lines, item) for item in items):
        return []
    chosen: list[Item] = []
    for kind in KINDS:
        own = sorted((each for each in items if each.kind == kind), key=lambda each: -each.chance)
        room = _WEIGHED[kind] * max(len(lines) / 1000, 1)
        chosen += [
            item
            for place, item in enumerate(own[:_MOST_WEIGHED])
            if item.chance >= LIKELY
            or (place < room and (item.chance >= _WORTH_WEIGHING or item.cues(lines) & UNDOING))
        ]
    return chosen


def is_worth_listing(lines: Sequence[Line], item: Item) -> bool:
    """The shorter the conversation, the more people mean what sounds like a promise or a ruling."""
    looseness = min(len(lines) / LONG_MEETING, 1)
    least = _LEAST_MERIT * looseness
    if item.chance < LIKELY and looseness < 1:
        least = max(least, 2 * _FAIR - item.chance)
    return (item.merit >= least or item.is_declared) and reads_as_one(lines, item)


def listed(lines: Sequence[Line], items: Sequence[Item]) -> list[Item]:
    # A note-taker who lists the conclusions has left the rest out on purpose.
    if sum(item.kind == "decision" and bool(lines[item.said[0]].label) for item in items) > 2:
        items = [item for item in items if item.kind == "action" or lines[item.said[0]].label]
    if len(lines) < LONG_MEETING:
        return [item for item in items if is_worth_listing(lines, item)]
    chosen: list[Item] = []
    for kind in KINDS:
        own: list[Item] = []
        spare: list[Item] = []
        room = _ROOM[kind] * max(len(lines) / 1000, 1)
        ranked = sorted((each for each in items if each.kind == kind), key=lambda each: -each.merit)
        for item in ranked:
            # Where nothing is sure, as in a lecture or a debate, the next best is no guide.
            least = _NEXT_BEST[kind] if ranked[0].merit >= _SURE else _LEAST_MERIT
            is_good = item.merit >= (least if len(own) < room else _SURE)
            (own if is_good and reads_as_one(lines, item) else spare).append(item)
        for item in sorted(spare, key=lambda item: -item.merit * item.chance):
            _back_up(lines, own, item)
        chosen += own
    return sorted(chosen, key=lambda item: item.said[-1])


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
