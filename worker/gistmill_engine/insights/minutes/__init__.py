"""What a conversation decided, and who is to do what by when."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from gistmill_engine.context import Context
from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes.dates import due_after, due_in
from gistmill_engine.insights.minutes.gathering import gather
from gistmill_engine.insights.minutes.items import Item
from gistmill_engine.insights.minutes.listing import (
    SENTENCES,
    is_worth_listing,
    listed,
    shortlisted,
)
from gistmill_engine.insights.minutes.merit import weigh
from gistmill_engine.insights.minutes.owners import People
from gistmill_engine.insights.minutes.scoring import chances
from gistmill_engine.insights.minutes.standing import other_changes, settle
from gistmill_engine.insights.minutes.talk import Line, lines_of
from gistmill_engine.insights.minutes.wording import worded
from gistmill_engine.models import trained
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.places import sentence_at
from gistmill_shared.schemas.results import Minute, Minutes

_QUICK_SENTENCES = 5000


def find_minutes(analysis: Analysis, likeness: Likeness, context: Context) -> Minutes:
    if analysis.sentence_count > _QUICK_SENTENCES:
        context.go_slow()
    lines, model = lines_of(analysis), trained.load("minutes")
    return minutes_of(analysis, lines, candidates(lines, model, likeness), model, likeness)


def candidates(lines: Sequence[Line], model: Mapping[str, Any], likeness: Likeness) -> list[Item]:
    """What may be listed, and what may undo that, each with its vector."""
    if not lines:
        return []
    people = People(line.speaker for line in lines)
    items = shortlisted(lines, gather(lines, chances(lines, model), people))
    if items:
        items += other_changes(lines, items)
        vectors = likeness.vectors([item.text(lines) for item in items])
        for item, vector in zip(items, vectors, strict=True):
            item.vector = vector
    return items


def minutes_of(
    analysis: Analysis,
    lines: Sequence[Line],
    items: Sequence[Item],
    model: Mapping[str, Any],
    likeness: Likeness,
) -> Minutes:
    if not items:
        return Minutes(decisions=[], actions=[])
    weigh(lines, items, model["by meaning" if likeness.is_by_meaning else "by words"])
    standing, undone = settle(lines, items, likeness.is_by_meaning)
    standing = listed(lines, standing)
    minute = partial(_minute, analysis, lines, analysis.is_verbatim)
    return Minutes(
        decisions=[minute(item) for item in standing if item.kind == "decision"],
        actions=[minute(item) for item in standing if item.kind == "action"],
        reversed=[minute(item) for item in undone if is_worth_listing(lines, item)],
    )


def _minute(analysis: Analysis, lines: Sequence[Line], is_padded: bool, item: Item) -> Minute:
    stated = sorted(item.said + item.support) if item.kind == "action" else []
    due = due_after(lines[row].text for row in stated)
    dating = [row for row in stated if due and due_in(lines[row].text) == due][-1:]
    evidence = item.told + dating + item.evidence(lines)
    rows = dict.fromkeys(lines[row].sentence for row in evidence)
    return Minute(
        text=worded(lines, item, due, is_padded),
        owner=item.owner,
        due=due,
        sentences=[sentence_at(analysis, row, item.chance) for row in sorted([*rows][:SENTENCES])],
    )
