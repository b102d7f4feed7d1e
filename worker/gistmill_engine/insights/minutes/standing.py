"""Which items still stand at the end: one said twice is listed once, and one undone is not."""

import re
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.insights.minutes.cues import UNDOING
from gistmill_engine.insights.minutes.dates import WHEN, times_in
from gistmill_engine.insights.minutes.items import LIKELY, Item
from gistmill_engine.insights.minutes.listing import is_worth_listing
from gistmill_engine.insights.minutes.scoring import LONG_MEETING
from gistmill_engine.insights.minutes.subjects import subject_of
from gistmill_engine.insights.minutes.talk import Line
from gistmill_engine.insights.speech import capitalized

# Cosines: of items that say the same, of those on one subject, and of those that may be.
_SAME, _RELATED, _NEAR = 0.62, 0.45, 0.25
_REJECTED = re.compile(
    r"(?:instead of|rather than|, not| not(?= \d| \w+day)|no longer|away from"
    r"|(?:n't|not) (?:going to )?(?:use|go with|going with)) ([^,.;:]+)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:scratch|forget|ignore|disregard|take|reverse) (?:that|my (?:last|previous|earlier))\b"
    r"|\b(?:hold off on|cancel|scrap) that\b",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:not|no|never)\b(?!,)|n't\b", re.IGNORECASE)
_AMOUNT = re.compile(r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b")
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+|^\w+(?= it is\b)")
_DEFINITE = re.compile(
    r"\b(?:the|our)(?: [a-z-]+){1,2}?(?= (?:at|in|on|to|for|from|with|by|is|will)\b|[.,])"
)
_DECIDING = re.compile(r"\b(?:we|let's|decided|agreed)\b", re.IGNORECASE)
_CHOOSING = frozenset({"instead", "use", "switch", "stick", "pick", "choose", "book", "move"})
_JUST_BEFORE, _SET_BESIDE = 8, 15
# In a long meeting, more things are alike by chance.
_LOOSE_TALK = 0.15
# An item's wording is compared with that of so many of the most alike, and of the latest.
_COMPARED = 15
# Each needs a vector, so a log of cancelled orders gives only its last few.
_MOST_CHANGES = 600


def settle(
    lines: Sequence[Line], items: Sequence[Item], is_by_meaning: bool
) -> tuple[list[Item], list[Item]]:
    """The items that stand, and those that were reversed or withdrawn. Each has its vector."""
    items = sorted(items, key=lambda item: item.said[-1])
    vectors = np.array([item.vector for item in items])
    cosines = (vectors @ vectors.T).astype(np.float64)
    if not is_by_meaning:
        # Sentences that mean the same share fewer words than that.
        cosines = cosines.clip(0) ** 0.7
    slack = _LOOSE_TALK * (len(lines) >= LONG_MEETING)
    is_worth = [is_worth_listing(lines, item) for item in items]
    standing: list[int] = []
    undone: list[Item] = []
    for index, item in enumerate(items):
        nearest = nlargest(_COMPARED, standing, key=cosines[index].__getitem__)
        firm = [each for each in sorted({*nearest, *standing[-_COMPARED:]}) if is_worth[each]]
        old = _undone_by(lines, item, [items[each] for each in firm], cosines[index, firm] - slack)
        if old is not None:
            replaced = items[firm[old]]
            standing.remove(firm[old])
            item.chance, item.merit = max(item.chance, LIKELY), max(item.merit, replaced.merit)
            is_worth[index] = True
            undone.append(replaced)
            if replaced.kind == "decision":
                _inherit_topic(lines, item, replaced)
            elif _only_withdraws(lines, item):
                continue
        twins = [
            each
            for each in nearest
            if cosines[index, each] - slack >= _SAME and _agree(lines, items[each], item)
        ]
        if twins and old is None:
            twin = max(twins, key=lambda each: cosines[index, each])
            is_better = (is_worth[index], item.merit) > (is_worth[twin], items[twin].merit)
            _merge(lines, items[twin], item, is_better)
            is_worth[twin] |= is_worth[index]
        else:
            standing.append(index)
    return [items[each] for each in standing], undone


def other_changes(lines: Sequence[Line], items: Sequence[Item]) -> list[Item]:
    """Sentences that may undo an item, though they would not be one by themselves."""
    taken = {row for item in items for row in item.said + item.support}
    opened_at = {item.said[0]: item for item in items}
    changes = []
    for row, line in enumerate(lines):
        if row in taken or line.label or not line.cues & {"reversal", "dropped"}:
            continue
        follows = opened_at.get(row + 1)
        if follows and lines[row + 1].turn == line.turn and line.only_retracts:
            follows.said.insert(0, row)
        elif subject_of(line.text) or _POINTS_BACK.search(line.text):
            changes.append(Item("decision", 0, [row]))
    return changes[-_MOST_CHANGES:]


def _undone_by(
    lines: Sequence[Line], item: Item, earlier: Sequence[Item], cosines: Scores
) -> int | None:
    """The stronger the word for a change, the less alike the two need be."""
    cues, text = item.cues(lines), item.text(lines)
    is_doubtful = lines[item.said[-1]].cues & {"question", "hedge", "propose"}
    is_long = len(lines) >= LONG_MEETING
    if (item.chance < LIKELY and (is_doubtful or is_long)) or (is_long and not cues & UNDOING):
        return None
    turned_down = " ".join(_REJECTED.findall(text))
    rejected = subject_of(turned_down) - subject_of(_REJECTED.sub("", text))
    times = times_in(turned_down)
    margins = []
    for old, cosine in zip(earlier, cosines, strict=True):
        before = old.text(lines)
        kept = _REJECTED.sub("", before)
        needed = np.inf
        if lines[old.said[0]].topic != lines[item.said[0]].topic:
            pass
        elif old.kind == item.kind == "decision":
            differs = item.chance >= LIKELY and _conflict(before, text)
            if _is_swapped(lines, old, item):
                needed = -1
            elif "reversal" in cues and times & times_in(kept):
                needed = 0
            elif "reversal" in cues or _POINTS_BACK.search(text):
                is_last = item.said[0] - max(old.said + old.support) <= _JUST_BEFORE
                needed = -1 if is_last and _POINTS_BACK.search(text) else _NEAR
            elif rejected & subject_of(kept) or times & times_in(kept):
                needed = _NEAR
            elif "dropped" in cues or (differs and cues & {"moved", "contrast"}):
                needed = _RELATED
            elif differs and _on_one_matter(before, text):
                needed = _SAME
        elif old.kind == "action":
            is_anew = item.kind == "action" and item.chance >= LIKELY
            if _only_withdraws(lines, item):
                is_named = lines[old.said[-1]].subject & subject_of(text)
                needed = _NEAR if is_named and _on_one_matter(before, text) else _SAME
            elif is_anew and cues & {"reversal", "contrast"}:
                needed = _RELATED
        margins.append(cosine - needed)
    return int(np.argmax(margins)) if margins and max(margins) >= 0 else None


def _only_withdraws(lines: Sequence[Line], item: Item) -> bool:
    cues = item.cues(lines)
    return "dropped" in cues and not (item.chance >= LIKELY and "promise" in cues)


def _is_swapped(lines: Sequence[Line], old: Item, new: Item) -> bool:
    """Whether the new one names only its choice, which someone has set beside the old one's."""
    text = " ".join(lines[row].text for row in new.said)
    chosen, before = _names(text), _names(old.text(lines))
    if new.chance < LIKELY or not chosen or chosen & before or not _names_only_a_choice(text):
        return False
    turns: defaultdict[int, set[str]] = defaultdict(set)
    for line in lines[max(old.said[-1] + 1, new.said[0] - _SET_BESIDE) : new.said[-1] + 1]:
        turns[line.turn] |= line.subject
    return any(terms & chosen and terms & before for terms in turns.values())


def _names_only_a_choice(text: str) -> bool:
    return subject_of(text) <= _names(text) | _CHOOSING


def _inherit_topic(lines: Sequence[Line], item: Item, replaced: Item) -> None:
    """The "it" of a change is what the old decision was about. Its old terms are not repeated."""
    line, before = lines[item.said[-1]], replaced.text(lines)
    if not (line.points_back or _names_only_a_choice(line.text)):
        return
    context = lines[item.about].subject if item.about is not None else set()
    phrase = _DEFINITE.search(_DECIDING.split(before, maxsplit=1)[-1])
    if phrase or item.about in replaced.said or not context & subject_of(before):
        item.about, item.topic = None, capitalized(phrase[0]) if phrase else ""


def _names(text: str) -> set[str]:
    """The terms that have a capital within the sentence, or that are chosen as in "Oslo it is"."""
    return subject_of(" ".join(_NAME.findall(WHEN.sub("", text))))


def _conflict(one: str, other: str) -> bool:
    """Whether they give different dates or amounts, or one denies what the other says."""
    pairs = [
        (times_in(one), times_in(other)),
        (set(_AMOUNT.findall(WHEN.sub("", one))), set(_AMOUNT.findall(WHEN.sub("", other)))),
    ]
    if any(first - second and second - first for first, second in pairs):
        return True
    one, other = _REJECTED.sub("", one), _REJECTED.sub("", other)
    is_denied = bool(_NEGATION.search(one)) != bool(_NEGATION.search(other))
    return is_denied and max(len(one.split()), len(other.split())) <= 14


def _agree(lines: Sequence[Line], one: Item, other: Item) -> bool:
    owners = {one.owner, other.owner} - {None}
    texts = one.text(lines), other.text(lines)
    is_loose = len(lines) >= LONG_MEETING and min(one.chance, other.chance) < LIKELY
    return (
        one.kind == other.kind
        and one.topic == other.topic
        and len(owners) <= 1
        and (is_loose or _on_one_matter(*texts))
        and not _conflict(*texts)
    )


def _on_one_matter(one: str, other: str) -> bool:
    """Whether one says little, dates and amounts aside, that the other does not."""
    fewer, more = sorted((subject_of(_AMOUNT.sub("", text)) for text in (one, other)), key=len)
    return len(fewer & more) > len(fewer) / 2


def _merge(lines: Sequence[Line], item: Item, twin: Item, is_better: bool) -> None:
    """The better wording is kept, and the other becomes evidence."""
    if is_better:
        item.said, twin.said = twin.said, item.said
        item.about, twin.about = twin.about, item.about
        item.chance, twin.chance = twin.chance, item.chance
        item.merit = twin.merit
    restates = twin.chance >= LIKELY and "question" not in twin.cues(lines)
    (item.support if restates else item.related).extend(twin.said + twin.support)
    item.related += twin.related
    item.owner = item.owner or twin.owner
