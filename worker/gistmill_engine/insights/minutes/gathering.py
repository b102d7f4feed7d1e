"""Sentences gathered into items: a request with its acceptance, a proposal with its agreement."""

import re
from collections.abc import Mapping, Sequence

from gistmill_engine.arrays import Scores
from gistmill_engine.insights.minutes.cues import TASK, WORK
from gistmill_engine.insights.minutes.dates import WHEN, due_in, times_in, without_deadline
from gistmill_engine.insights.minutes.items import LIKELY, POSSIBLE, Item
from gistmill_engine.insights.minutes.owners import People
from gistmill_engine.insights.minutes.referents import OFFERS, meant_by
from gistmill_engine.insights.minutes.scoring import KINDS, LONG_MEETING, Kind
from gistmill_engine.insights.minutes.talk import Line

_LOOK_BACK = 6
_TAKING = frozenset({"promise", "taken"})
_ANSWERING = _TAKING | {"yes", "settled", "choice"}
_TAKING_OVER = frozenset({"take", "handle", "sort", "get", "own", "cover", "look", "pick"})
_TURNS_TO_ANSWER = 4
# The least chance of a sentence in which someone is plainly given work, whatever the model says.
_PLAIN_TASK = 0.15
# In a short conversation, a plain sentence of no more words than this is taken at its word.
_CURT = 14
_DECLARED = re.compile(
    r"^(?:\w+,? )?(?:we(?:'ve| have)?(?: all| also| now)? |it(?: was| is|'s| has been) )"
    r"(?:decided|agreed|resolved) (?:to|that|on|not|against)\b",
    re.IGNORECASE,
)
_WANTED = re.compile(r"Some(?:one|body) (?:has|needs) to ")
_RULING = re.compile(
    r"(?:\w+,? )?(?:(?:let's|we'll|we will) (?!be |have |need |get |go over|talk)|\w+ it is\.$)",
    re.IGNORECASE,
)


def gather(lines: Sequence[Line], chances: Mapping[Kind, Scores], people: People) -> list[Item]:
    """In the order in which they were said."""
    items: list[Item] = []
    for row, line in enumerate(lines):
        kind = max(KINDS, key=lambda kind: chances[kind][row])
        chance, recent = float(chances[kind][row]), items[-_LOOK_BACK:]
        if line.label:
            _note(lines, row, items, people)
            continue
        is_declared = bool(_DECLARED.search(line.text)) and not line.cues & {"open", "question"}
        if is_declared:
            kind, chance = "decision", max(float(chances["decision"][row]), LIKELY)
        elif plain := _plain_kind(line, people):
            is_curt = len(lines) < LONG_MEETING and len(line.text.split()) <= _CURT
            least = LIKELY if is_curt else _PLAIN_TASK * (plain == "action")
            if chance < least or plain == "action":
                kind, chance = plain, max(float(chances[plain][row]), least)
        _hear_refusal(lines, row, recent)
        if earlier := _answered(lines, row, recent) or _redated(lines, row, recent):
            _accept(earlier, lines, row, people)
            if kind == earlier.kind:
                earlier.chance = max(earlier.chance, chance)
        elif chance >= POSSIBLE and not (line.only_retracts or _only_assents(line)):
            item = Item(kind, chance, [row], is_declared=is_declared)
            if line.is_bare or line.points_back:
                item.about = meant_by(lines, row, kind)
            if kind == "action":
                item.owner = people.given_to(line)
            items.append(item)
    return [item for item in items if not item.is_refused]


def _only_assents(line: Line) -> bool:
    return line.is_bare and line.cues <= {"yes", "no"}


def _plain_kind(line: Line, people: People) -> Kind | None:
    """Where its form alone tells: someone is given work, or "we" are to do something."""
    if line.cues & {"hedge", "procedure", "past", "open", "no"}:
        return None
    if {"taken", "promise"} <= line.cues and line.points_back:
        return "action"
    task = line.task if line.cues & TASK else None
    if task and line.subject and (people.given_to(line) or _WANTED.match(line.text)):
        return "action" if task.is_work or task.verb in ("do", "make") else None
    is_ruling = _RULING.match(line.text) and "question" not in line.cues
    return "decision" if is_ruling and line.subject else None


def _note(lines: Sequence[Line], row: int, items: list[Item], people: People) -> None:
    """What a note-taker has labelled is taken at its word, with a bullet as one item."""
    line = lines[row]
    before = lines[row - 1]
    goes_on = (
        items and items[-1].said[-1] == row - 1 and before.label and before.block == line.block
    )
    if goes_on and not (items[-1].kind == "action" and people.given_to(line)):
        items[-1].said.append(row)
    elif line.subject or line.topic:
        is_task = line.cues & {"promise", "assign"} or line.text.lower().split()[0] in WORK
        if line.label == "action" or (is_task and not line.topic):
            items.append(Item("action", 1, [row], owner=people.given_to(line)))
        else:
            items.append(Item("decision", 1, [row], topic=line.topic))


def _accept(item: Item, lines: Sequence[Line], row: int, people: People) -> None:
    line, first = lines[row], lines[item.said[0]]
    if item.kind == "action":
        # In loose talk, a "yeah" may come from anyone who is listening.
        is_yes = "yes" in line.cues and "request" in first.cues and len(lines) < LONG_MEETING
        takes = line.cues & _TAKING or is_yes
        # One person's "yes" to what all were asked leaves it everyone's.
        if (
            takes
            and not _is_offered(first)
            and not (item.owner or "").startswith("Every")
            and not item.support
        ):
            item.owner = people.given_to(line) or item.owner or line.speaker
        if "request" in first.cues and line.cues & _TAKING:
            item.chance = max(item.chance, LIKELY)
    item.is_refused = False
    if item.kind == "action" and line.task and not (first.task or item.support or first.label):
        # "We need a car" only says what the task is about.
        item.about, item.said = item.said[0], [row]
    else:
        item.support.append(row)


def _hear_refusal(lines: Sequence[Line], row: int, recent: Sequence[Item]) -> None:
    """A request or proposal falls if the answer is "no" or "done". Another may take it on."""
    line = lines[row]
    opens_turn = row > 0 and lines[row - 1].turn != line.turn
    # To turn down only the date is not to refuse.
    is_no = opens_turn and line.cues & {"no", "done"} and not due_in(line.text)
    for item in reversed(recent):
        last = item.said[-1]
        if not lines[last].cues & {"request", "propose", "tentative", "question"}:
            continue
        if "defeated" in line.cues:
            item.is_refused = True
            return
        is_asked = not any("question" in each.cues for each in lines[last + 1 : row])
        is_theirs = item.owner in (None, line.speaker, lines[last].speaker) and not item.support
        if is_no and is_asked and is_theirs and line.turn == lines[last].turn + 1:
            item.is_refused, item.owner = True, None
            return


def _answered(lines: Sequence[Line], row: int, recent: Sequence[Item]) -> Item | None:
    """The earlier item that this sentence accepts or confirms."""
    line = lines[row]
    asks = "request" in line.cues and not ("yes" in line.cues and line.is_bare)
    if asks or line.cues & {"reversal", "question"} or not line.cues & _ANSWERING:
        return None
    fitting = []
    for item in recent:
        last = max(item.said + item.support)
        if line.turn - lines[last].turn > _TURNS_TO_ANSWER:
            continue
        shared = len(line.subject.difference(WORK) & _subject(lines, item))
        fits = _takes_on if item.kind == "action" else _agrees
        if fits(lines, row, item, bool(shared)):
            fitting.append((shared, item.owner == line.speaker, last, item))
    return max(fitting, key=lambda fit: fit[:3])[3] if fitting else None


def _takes_on(lines: Sequence[Line], row: int, item: Item, shares_words: bool) -> bool:
    line, first = lines[row], lines[item.said[0]]
    is_promise, is_next = bool(line.cues & _TAKING), _is_next(lines, row, item)
    if not is_promise and not ("yes" in line.cues and line.is_bare):
        return False
    if _is_offered(first):
        return is_next and not (is_promise or item.support) and line.turn == first.turn + 1
    # Whoever asked does not answer, and another verb of work is another task.
    verb = line.task.verb if line.task and line.task.is_work else None
    is_other_work = verb and verb not in _TAKING_OVER and verb not in _subject(lines, item)
    if line.speaker and line.speaker == first.speaker and "request" in first.cues:
        return False
    if is_other_work and not (item.support or "request" in first.cues or "question" in first.cues):
        return False
    if item.support or not first.cues & OFFERS["action"]:
        last = lines[max(item.said + item.support)]
        return is_promise and is_next and line.is_bare and line.turn == last.turn
    is_answer = line.is_bare or ("yes" in line.cues and line.turn != first.turn)
    if item.owner and item.owner == line.speaker:
        has_spoken = any(
            each.speaker == line.speaker and each.turn != line.turn
            for each in lines[item.said[-1] : row]
        )
        return shares_words or (is_answer and (is_next or not has_spoken))
    if not is_promise:
        is_reply = line.turn == first.turn + 1 and not (item.is_refused or item.owner)
        return is_next and is_reply and "request" in first.cues
    if item.is_refused:
        return line.is_bare or shares_words
    return is_next and (line.is_bare or (not item.owner and (is_answer or shares_words)))


def _is_offered(line: Line) -> bool:
    return {"promise", "question"} <= line.cues


def _agrees(lines: Sequence[Line], row: int, item: Item, shares_words: bool) -> bool:
    line, first = lines[row], lines[item.said[0]]
    if (
        item.is_refused
        or line.cues & {"no", "need", "moved", "dropped", *_TAKING}
        or not _is_next(lines, row, item)
    ):
        return False
    if line.is_bare and line.cues & {"settled", "choice"}:
        # After "Next, the launch", a date is the decision itself and confirms nothing.
        return "when" not in line.cues or bool(first.cues & (OFFERS["decision"] | {"when"}))
    is_reply = line.turn == first.turn + 1 and "yes" in line.cues and not item.support
    repeats = first.cues & OFFERS["decision"] and line.subject <= _subject(lines, item)
    says_no_more = line.is_bare or (shares_words and bool(repeats))
    return is_reply and says_no_more


def _is_next(lines: Sequence[Line], row: int, item: Item) -> bool:
    """Nothing with a subject of its own has been said since, unless by whoever asked."""
    first, last = lines[item.said[0]], max(item.said + item.support)
    return row - last <= _LOOK_BACK and all(
        each.is_bare or (each.turn == first.turn != lines[row].turn and not each.task)
        for each in lines[last + 1 : row]
    )


def _redated(lines: Sequence[Line], row: int, recent: Sequence[Item]) -> Item | None:
    """The action to which this sentence only gives a date, or another one."""
    line = lines[row]
    if "when" not in line.cues or len(line.subject) > 1 or line.text.startswith("Next meeting"):
        return None
    for item in reversed(recent):
        own = item.said + item.support
        if item.kind != "action" or line.speaker not in (item.owner, lines[own[0]].speaker):
            continue
        names_its_date = times_in(line.text) & times_in(" ".join(lines[r].text for r in own))
        if names_its_date and line.speaker == item.owner and len(times_in(line.text)) > 1:
            return item
        is_offered = "promise" in line.cues and not (line.task and line.task.is_work)
        is_offered &= "procedure" not in line.cues
        is_deadline = line.is_bare and without_deadline(line.text) != line.text
        is_asked = line.speaker == item.owner and re.search(
            r"\bwhen\b.*\?", lines[row - 1].text, re.I
        )
        is_date = is_offered or is_deadline or WHEN.fullmatch(line.text.rstrip("."))
        if is_date and (row - 1 == max(own) or is_asked):
            return item
    return None


def _subject(lines: Sequence[Line], item: Item) -> set[str]:
    return {term for row in item.told for term in lines[row].subject}
