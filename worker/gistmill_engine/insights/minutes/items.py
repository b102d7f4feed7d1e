"""Sentences gathered into items: a request with its acceptance, a proposal with its agreement."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.insights.minutes.cues import WORK
from gistmill_engine.insights.minutes.dates import WHEN
from gistmill_engine.insights.minutes.owners import People
from gistmill_engine.insights.minutes.scoring import KINDS, LONG_MEETING, Kind, reply_to
from gistmill_engine.insights.minutes.talk import Line
from gistmill_engine.models.encoders import Floats
from gistmill_engine.text.tokens import terms_of

LIKELY = 0.5
# A sentence this likely may be evidence for an item, or one of the best that a long meeting has.
POSSIBLE = 0.08
_LOOK_BACK = 6
_OFFERS: dict[Kind, frozenset[str]] = {
    "action": frozenset({"request", "need", "assign"}),
    "decision": frozenset({"propose", "plan", "choice", "moved"}),
}
_ACCEPTING = frozenset({"promise", "taken"})
_TURNS_TO_ANSWER = 3
_POINTING = frozenset({"it", "that", "this", "them", "those", "one"})
# Words that agree or promise, and do not say to what.
_EMPTY = frozenset(
    """
    absolutely actually agree ahead alright approve back best carry change course decide decision
    deal definitely fine first go gonna good great handle happy idea just know leave let let's like
    look make mean mind motion need now ok okay perfect plan please problem really right say scratch
    sense settle sound straight away sure take thank thanks thing think try want way well work yeah
    finally soon later yep yes
    care get consider i'll we'll aye favor favour oppose pass second unanimously objection
    """.split()
)


@dataclass
class Item:
    """`said` are the rows of its text, `support` accept or restate it, and `related` bear on it."""

    kind: Kind
    chance: float
    said: list[int]
    support: list[int] = field(default_factory=list)
    related: list[int] = field(default_factory=list)
    owner: str | None = None
    vector: Floats = field(default_factory=lambda: np.zeros(1, np.float32))

    @property
    def rows(self) -> list[int]:
        return [*dict.fromkeys(self.said + self.support + self.related)]

    def cues(self, lines: Sequence[Line]) -> set[str]:
        return {cue for row in self.said for cue in lines[row].cues}

    def text(self, lines: Sequence[Line]) -> str:
        return " ".join(lines[row].text for row in self.said)


def gather(lines: Sequence[Line], chances: Mapping[Kind, Scores], people: People) -> list[Item]:
    """In the order in which they were said."""
    items: list[Item] = []
    used: set[int] = set()
    for row, line in enumerate(lines):
        kind = max(KINDS, key=lambda kind: chances[kind][row])
        chance = float(chances[kind][row])
        if line.label in KINDS and subject_of(line.text):
            is_task = line.cues & {"promise", "assign"} or line.text.lower().split()[0] in WORK
            kind = "action" if line.label == "action" or is_task else "decision"
            chance = max(chance, LIKELY)
        if chance < POSSIBLE:
            continue
        is_bare = _is_bare(line) and not line.label
        if earlier := _taken_up(lines, row, kind, is_bare, items, people):
            earlier.support.append(row)
            earlier.chance = max(earlier.chance, chance)
        elif not is_bare:
            items.append(Item(kind, chance, [row]))
        elif chance < LIKELY and len(lines) >= LONG_MEETING:
            continue
        elif (meant := _meant_by(lines, row, kind)) is not None and meant not in used:
            items.append(Item(kind, chance, [meant, row]))
        elif subject_of(line.text) - set(WORK):
            items.append(Item(kind, chance, [row]))
        if chance >= LIKELY:
            used.add(row)
    for item in items:
        _hear_reply(lines, item, used)
        if item.kind == "action":
            item.owner = people.owner(lines, item.said + item.support)
    return [item for item in items if item.chance]


def subject_of(text: str) -> set[str]:
    """The terms that say what a sentence is about."""
    return set(terms_of(WHEN.sub("", text), "en")) - _EMPTY


def _is_bare(line: Line) -> bool:
    """Whether it means nothing without what was said before it, as "I'll do that today" does."""
    subject = subject_of(line.text)
    points = not _POINTING.isdisjoint(re.findall(r"[\w']+", WHEN.sub("", line.text).lower()))
    if points:
        return len(subject) <= 1 + any(term in WORK for term in subject)
    return not subject and not ("when" in line.cues and line.cues & {"choice", "moved", "propose"})


def _hear_reply(lines: Sequence[Line], item: Item, used: set[int]) -> None:
    """A request or a proposal falls if it is refused, and gains its "yes" if it is not."""
    row = item.said[-1]
    cues, reply = lines[row].cues, reply_to(lines, row)
    if not cues & {"request", "propose"} or item.support:
        return
    if any("defeated" in line.cues for line in lines[row + 1 : row + _LOOK_BACK]):
        item.chance = 0
    elif reply is not None:
        answer = lines[reply]
        if "no" in answer.cues and reply == row + 1:
            item.chance = 0
        elif answer.cues & {"yes", "taken"} and reply not in used and _is_bare(answer):
            item.support.append(reply)


def _taken_up(
    lines: Sequence[Line], row: int, kind: Kind, is_bare: bool, items: list[Item], people: People
) -> Item | None:
    """The earlier item that this sentence accepts or confirms."""
    line = lines[row]
    if line.cues & {"reversal", "request"}:
        return None
    subject = subject_of(line.text) - set(WORK)
    fitting = []
    for item in items[-_LOOK_BACK:]:
        first, last = lines[item.said[0]], max(item.rows)
        # Nothing with a subject of its own has been said since, unless by whoever asked.
        is_next = row - last <= _LOOK_BACK and all(
            each.turn == first.turn != line.turn or _is_bare(each) for each in lines[last + 1 : row]
        )
        shared = len(subject & subject_of(item.text(lines)))
        if item.kind == "action" and first.cues & _OFFERS["action"] and line.cues & _ACCEPTING:
            wanted = people.named_in(first.text)
            is_theirs = wanted is not None and wanted == line.speaker
            is_answer = is_bare or ("yes" in line.cues and line.turn != first.turn)
            if item.support:
                fits = is_next and is_bare and line.turn == lines[last].turn
            elif is_theirs:
                fits = bool(shared) or (is_answer and line.turn - first.turn <= _TURNS_TO_ANSWER)
            else:
                fits = is_next and (is_bare or (not wanted and (is_answer or bool(shared))))
            if fits:
                fitting.append((shared, is_theirs, last, item))
        elif is_bare and is_next and item.kind == kind:
            is_same_speaker = line.speaker == lines[last].speaker
            if kind == "decision" or is_same_speaker:
                fitting.append((shared, False, last, item))
    return max(fitting, key=lambda fit: fit[:3])[3] if fitting else None


def _meant_by(lines: Sequence[Line], row: int, kind: Kind) -> int | None:
    """The sentence that a bare one refers to: a recent offer, or else the last with a subject."""
    recent = [
        each
        for each in range(row - 1, max(row - _LOOK_BACK, 0) - 1, -1)
        if len(subject_of(lines[each].text)) >= 2 or lines[each].cues & _OFFERS[kind]
        if not _is_bare(lines[each])
    ]
    offers = [each for each in recent[:2] if lines[each].cues & _OFFERS[kind]]
    return next(iter(offers or recent), None)
