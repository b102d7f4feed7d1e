"""Which items are listed.

A long meeting seldom says outright what it settles, and half says it many times. So there the
likeliest few are listed, and the rest become their evidence.
"""

from collections.abc import Sequence

from gistmill_engine.insights.minutes.cues import CHOICE, TASK
from gistmill_engine.insights.minutes.items import LIKELY, Item, subject_of
from gistmill_engine.insights.minutes.scoring import KINDS, LONG_MEETING, Kind
from gistmill_engine.insights.minutes.talk import Line

SENTENCES = 3
# For every thousand sentences or part of it, besides those that are said outright.
_ROOM: dict[Kind, int] = {"action": 5, "decision": 9}
_LEAST: dict[Kind, float] = {"action": 0.15, "decision": 0.2}
_OUTRIGHT: dict[Kind, frozenset[str]] = {
    "action": frozenset({"promise", "assign", "request"}),
    "decision": frozenset({"settled"}),
}
_FEWEST_WORDS = 5
# A sentence that breaks off must have said this much first.
_FEWEST_TERMS = 3
_SURE = 0.7
_ON_ONE_SUBJECT = 0.25
_ROWS_APART = 4


def listed(lines: Sequence[Line], items: Sequence[Item]) -> list[Item]:
    if len(lines) < LONG_MEETING:
        return [item for item in items if item.chance >= LIKELY and _reads_as_one(lines, item)]
    chosen: list[Item] = []
    for kind in KINDS:
        # Where nothing is likely, as in a lecture, the likeliest is no guide.
        has_any = any(item.kind == kind and item.chance >= LIKELY for item in items)
        least = _LEAST[kind] if has_any else LIKELY
        own: list[Item] = []
        spare: list[Item] = []
        room = _ROOM[kind] * max(len(lines) / 1000, 1)
        for item in sorted((i for i in items if i.kind == kind), key=lambda item: -item.chance):
            line = lines[item.said[-1]]
            is_outright = item.chance >= LIKELY and (line.label or line.cues & _OUTRIGHT[kind])
            is_whole = len(item.text(lines).split()) >= _FEWEST_WORDS
            is_next_best = len(own) < room and item.chance >= least and is_whole
            fits = (is_outright or is_next_best) and _reads_as_one(lines, item)
            (own if fits else spare).append(item)
        for item in spare:
            _back_up(own, item)
        chosen += own
    return sorted(chosen, key=lambda item: item.said[-1])


def _reads_as_one(lines: Sequence[Line], item: Item) -> bool:
    """Whether its words alone would pass for an action or a decision."""
    last = lines[item.said[-1]]
    cues = item.cues(lines)
    if last.label:
        return True
    if last.text.endswith(("-", "—", "…")) and len(subject_of(last.text)) < _FEWEST_TERMS:
        return False
    if item.kind == "action":
        is_task = bool(item.owner or cues & TASK)
        if item.chance >= LIKELY:
            return is_task or (len(lines) >= LONG_MEETING and "procedure" not in cues)
        return is_task + bool(cues & {"work", "working"}) + ("procedure" not in cues) >= 2
    is_open = "open" in last.cues or ("question" in last.cues and not item.support)
    is_guess = item.chance < LIKELY and "hedge" in cues
    needs_no_cue = item.chance >= (LIKELY if len(lines) >= LONG_MEETING else _SURE)
    return not (is_open or is_guess) and (needs_no_cue or bool(cues & CHOICE))


def _back_up(items: Sequence[Item], spare: Item) -> None:
    def closeness(item: Item) -> float:
        is_near = abs(item.said[-1] - spare.said[-1]) <= _ROWS_APART
        return float(item.vector @ spare.vector) + _ON_ONE_SUBJECT * is_near

    with_room = [item for item in items if len(item.rows) < SENTENCES]
    if with_room and closeness(closest := max(with_room, key=closeness)) >= _ON_ONE_SUBJECT:
        closest.related.append(spare.said[-1])
