"""What a conversation decided, and who is to do what by when."""

from gistmill_engine.context import Context
from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes.dates import due_after, due_in
from gistmill_engine.insights.minutes.gathering import gather
from gistmill_engine.insights.minutes.items import Item
from gistmill_engine.insights.minutes.listing import SENTENCES, listed, reads_as_one
from gistmill_engine.insights.minutes.owners import People
from gistmill_engine.insights.minutes.scoring import chances
from gistmill_engine.insights.minutes.standing import settle
from gistmill_engine.insights.minutes.talk import Line, lines_of
from gistmill_engine.insights.minutes.wording import worded
from gistmill_engine.models import trained
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.places import sentence_at
from gistmill_shared.schemas.results import Minute, Minutes

# Items are compared in pairs, so only the likeliest of a vast text are.
_MOST_ITEMS = 600
_QUICK_SENTENCES = 5000


def find_minutes(analysis: Analysis, likeness: Likeness, context: Context) -> Minutes:
    if analysis.sentence_count > _QUICK_SENTENCES:
        context.go_slow()
    lines = lines_of(analysis)
    if not lines:
        return Minutes(decisions=[], actions=[])
    people = People(line.speaker for line in lines)
    items = gather(lines, chances(lines, trained.load("minutes")), people)
    likeliest = sorted(items, key=lambda item: -item.chance)[:_MOST_ITEMS]
    standing, undone = settle(lines, likeliest, likeness)
    standing = listed(lines, standing)
    return Minutes(
        decisions=[_minute(analysis, lines, each) for each in standing if each.kind == "decision"],
        actions=[_minute(analysis, lines, each) for each in standing if each.kind == "action"],
        reversed=[_minute(analysis, lines, each) for each in undone if reads_as_one(lines, each)],
    )


def _minute(analysis: Analysis, lines: list[Line], item: Item) -> Minute:
    stated = sorted(item.said + item.support) if item.kind == "action" else []
    due = due_after(lines[row].text for row in stated)
    dating = [row for row in stated if due and due_in(lines[row].text) == due][-1:]
    evidence = item.told + dating + item.evidence(lines)
    rows = dict.fromkeys(lines[row].sentence for row in evidence)
    return Minute(
        text=worded(lines, item, due),
        owner=item.owner,
        due=due,
        sentences=[sentence_at(analysis, row, item.chance) for row in sorted([*rows][:SENTENCES])],
    )
