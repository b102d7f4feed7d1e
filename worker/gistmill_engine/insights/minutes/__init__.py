"""What a conversation decided, and who is to do what by when."""

import re

from gistmill_engine.context import Context
from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes.cues import WORK
from gistmill_engine.insights.minutes.dates import due_in
from gistmill_engine.insights.minutes.items import Item, gather
from gistmill_engine.insights.minutes.listing import SENTENCES, listed
from gistmill_engine.insights.minutes.owners import People
from gistmill_engine.insights.minutes.scoring import chances
from gistmill_engine.insights.minutes.standing import settle
from gistmill_engine.insights.minutes.talk import Line, capitalized, lines_of
from gistmill_engine.models import trained
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.places import sentence_at
from gistmill_shared.schemas.results import Minute, Minutes

# Items are compared in pairs, so only the likeliest of a vast text are.
_MOST_ITEMS = 600
_QUICK_SENTENCES = 5000
_TAKING_ON = re.compile(
    r"(?:I(?:'ll| will| can|(?:'m| am) going to)|(?:@?[\w.-]+(?: [A-Z]\w+)?,? )?"
    r"(?:(?:[Cc]an|[Cc]ould) you(?: please)?|[Pp]lease)) (?:also )?"
    rf"(?=(?:{'|'.join(WORK)}) (?!.*\b(?:I|you)\b))"
)


def find_minutes(analysis: Analysis, likeness: Likeness, context: Context) -> Minutes:
    if analysis.sentence_count > _QUICK_SENTENCES:
        context.go_slow()
    lines = lines_of(analysis)
    people = People(line.speaker for line in lines)
    items = gather(lines, chances(lines, trained.load("minutes")), people)
    likeliest = sorted(items, key=lambda item: -item.chance)[:_MOST_ITEMS]
    standing, undone = settle(lines, likeliest, likeness)
    standing = listed(lines, standing)
    return Minutes(
        decisions=[_minute(analysis, lines, each) for each in standing if each.kind == "decision"],
        actions=[_minute(analysis, lines, each) for each in standing if each.kind == "action"],
        reversed=[_minute(analysis, lines, each) for each in undone],
    )


def _worded(lines: list[Line], item: Item) -> str:
    """An action without its "I'll" or "Ben, can you", and a question with its answer."""
    text, last = item.text(lines), lines[item.said[-1]]
    if item.kind == "action" and item.owner and len(item.said) == 1:
        if opening := _TAKING_ON.match(text):
            text = capitalized(text[opening.end() :]).rstrip("?")
    elif item.kind == "decision" and "question" in last.cues and item.support:
        text += f" {lines[item.support[0]].text}"
    text = text.rstrip(",; ")
    return capitalized(text) + "." * text[-1:].isalnum()


def _minute(analysis: Analysis, lines: list[Line], item: Item) -> Minute:
    rows = sorted(item.rows[:SENTENCES])
    stated = [row for row in rows if item.kind == "action" and row not in item.related]
    dues = (due_in(lines[row].text) for row in reversed(stated))
    return Minute(
        text=_worded(lines, item),
        owner=item.owner,
        due=next(filter(None, dues), None),
        sentences=[sentence_at(analysis, row, item.chance) for row in rows],
    )
