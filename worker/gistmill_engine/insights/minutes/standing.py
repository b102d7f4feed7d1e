"""Which items still stand at the end: one said twice is listed once, and one undone is not."""

import re
from collections.abc import Sequence

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes.dates import WHEN
from gistmill_engine.insights.minutes.items import LIKELY, Item, subject_of
from gistmill_engine.insights.minutes.scoring import LONG_MEETING
from gistmill_engine.insights.minutes.talk import Line

# Cosines: of items that say the same, of those on one subject, and of those that may be.
_SAME, _RELATED, _NEAR = 0.62, 0.45, 0.25
_UNDOING = frozenset({"reversal", "dropped", "moved", "contrast"})
_REJECTED = re.compile(
    r"(?:instead of|rather than|, not|no longer|away from"
    r"|(?:n't|not) (?:going to )?(?:use|go with|going with)) ([^,.;:]+)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:scratch|forget|ignore|disregard|take|reverse) that\b", re.I)
_NEGATION = re.compile(r"\b(?:not|no|never)\b(?!,)|n't\b", re.IGNORECASE)
_AMOUNT = re.compile(r"\d+(?:[.,]\d+)*|\b(?:two|three|four|five|six|seven|eight|nine|ten)\b")
_JUST_BEFORE = 8
# In a long meeting, more things are alike by chance.
_LOOSE_TALK = 0.15


def settle(
    lines: Sequence[Line], items: list[Item], likeness: Likeness
) -> tuple[list[Item], list[Item]]:
    """The items that stand, and the decisions that were reversed."""
    items = sorted([*items, *_other_changes(lines, items)], key=lambda item: item.said[-1])
    if len(items) < 2:
        return items, []
    texts = [item.text(lines) for item in items]
    vectors = likeness.vectors(texts)
    cosines = (vectors @ vectors.T).astype(np.float64)
    if not likeness.is_by_meaning:
        # Sentences that mean the same share fewer words than that.
        cosines = cosines.clip(0) ** 0.7
    slack = _LOOSE_TALK * (len(lines) >= LONG_MEETING)
    standing: list[int] = []
    undone: list[Item] = []
    for index, item in enumerate(items):
        item.vector = vectors[index]
        firm = [each for each in standing if items[each].chance >= LIKELY]
        old = _undone_by(lines, item, [items[each] for each in firm], cosines[index, firm] - slack)
        if old is not None:
            replaced = items[firm[old]]
            standing.remove(firm[old])
            item.chance = max(item.chance, LIKELY)
            if replaced.kind == "decision":
                undone.append(replaced)
            elif "dropped" in item.cues(lines) and item.kind == "decision":
                continue
        twins = [
            each
            for each in standing
            if cosines[index, each] - slack >= _SAME and _agree(lines, items[each], item)
        ]
        if twins and old is None:
            _merge(items[max(twins, key=lambda each: cosines[index, each])], item)
        else:
            standing.append(index)
    return [items[each] for each in standing], undone


def _other_changes(lines: Sequence[Line], items: Sequence[Item]) -> list[Item]:
    """Sentences that may undo an item, though they would not be one by themselves."""
    taken = {row for item in items for row in item.said + item.support}
    changes = []
    for row, line in enumerate(lines):
        if row in taken or not line.cues & {"reversal", "dropped"}:
            continue
        follows = next((item for item in items if item.said[0] == row + 1), None)
        if follows and lines[row + 1].turn == line.turn and "reversal" in line.cues:
            follows.said.insert(0, row)
        elif subject_of(line.text) or _POINTS_BACK.search(line.text):
            changes.append(Item("decision", 0, [row]))
    return changes


def _undone_by(
    lines: Sequence[Line], item: Item, earlier: Sequence[Item], cosines: Scores
) -> int | None:
    """The stronger the word for a change, the less alike the two need be."""
    cues, text = item.cues(lines), item.text(lines)
    is_doubtful = lines[item.said[-1]].cues & {"question", "hedge", "propose"}
    is_long = len(lines) >= LONG_MEETING
    if (item.chance < LIKELY and (is_doubtful or is_long)) or (is_long and not cues & _UNDOING):
        return None
    turned_down = " ".join(_REJECTED.findall(text))
    rejected = subject_of(turned_down) - subject_of(_REJECTED.sub("", text))
    times = _times(turned_down)
    margins = []
    for old, cosine in zip(earlier, cosines, strict=True):
        before = old.text(lines)
        kept = _REJECTED.sub("", before)
        needed = np.inf
        if old.kind == item.kind == "decision":
            differs = item.chance >= LIKELY and _conflict(before, text)
            if "reversal" in cues:
                is_last = item.said[0] - max(old.said + old.support) <= _JUST_BEFORE
                needed = 0 if is_last and _POINTS_BACK.search(text) else _NEAR
            elif rejected & subject_of(kept) or times & _times(kept):
                needed = _NEAR
            elif "dropped" in cues or (differs and cues & {"moved", "contrast"}):
                needed = _RELATED
            elif differs and _on_one_matter(before, text):
                needed = _SAME
        elif old.kind == "action":
            is_anew = item.kind == "action" and item.chance >= LIKELY
            if "dropped" in cues and not is_anew:
                needed = (_SAME + _RELATED) / 2
            elif is_anew and cues & {"reversal", "contrast"}:
                needed = _RELATED
        margins.append(cosine - needed)
    return int(np.argmax(margins)) if margins and max(margins) >= 0 else None


def _times(text: str) -> set[str]:
    """The numbers and names in its dates, cut short so that "Sept" and "September" are one."""
    parts = re.findall(r"[a-z]{3,}|\d+", " ".join(WHEN.findall(text)).lower())
    return {part[:3] for part in parts} - {"the", "thi", "nex"}


def _conflict(one: str, other: str) -> bool:
    """Whether they give different dates or amounts, or one denies what the other says."""
    pairs = [
        (_times(one), _times(other)),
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
        and len(owners) <= 1
        and (is_loose or _on_one_matter(*texts))
        and not _conflict(*texts)
    )


def _on_one_matter(one: str, other: str) -> bool:
    """Whether one says little, dates and amounts aside, that the other does not."""
    fewer, more = sorted((subject_of(_AMOUNT.sub("", text)) for text in (one, other)), key=len)
    return len(fewer & more) > len(fewer) / 2


def _merge(item: Item, twin: Item) -> None:
    """The likelier wording is kept, and the other becomes evidence."""
    if twin.chance > item.chance:
        item.said, twin.said = twin.said, item.said
        item.chance, twin.chance = twin.chance, item.chance
    (item.support if twin.chance >= LIKELY else item.related).extend(twin.rows)
    item.owner = item.owner or twin.owner
