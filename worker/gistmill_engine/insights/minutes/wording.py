"""An item's text, in the speakers' own words."""

import re
from collections.abc import Sequence

from gistmill_engine.insights.minutes.dates import WHEN, due_in, without_deadline
from gistmill_engine.insights.minutes.items import Item
from gistmill_engine.insights.minutes.subjects import points_back
from gistmill_engine.insights.minutes.talk import Line
from gistmill_engine.insights.speech import capitalized, unpadded

# What stands before a task must stay if it limits it.
_CONDITION = re.compile(
    r"\b(?:if|once|when|after|unless|until|before|as soon as|maybe|perhaps|not|for)\b|n't\b", re.I
)
_TRAILING = re.compile(
    r"(?:,? (?:pls|please|by the way|yeah|and|(?<!by )(?<!fore )(?<!til )then)"
    r"|, (?:right|okay|so)){1,3}\.?$|[,;:]$"
)
_NUMBERING = re.compile(r"^(?:\d+(?:\.\w+)*|[IVX]+)[.)]? ")


def worded(lines: Sequence[Line], item: Item, due: str | None, is_padded: bool) -> str:
    """An action as an order, a question with its answer, and a pronoun with what it stands for."""

    def shown(text: str) -> str:
        return _stopped(unpadded(text) if is_padded else text)

    said = [lines[row] for row in item.said if not lines[row].only_retracts]
    first = said[0]
    text = shown(" ".join(line.text for line in said))
    if item.kind == "action" and len(said) == 1:
        text = shown(_as_order(first) if item.owner else first.text)
        if due_in(text) not in (None, due):
            text = without_deadline(text)
    elif item.kind == "decision" and "question" in first.cues and item.support:
        text += f" {shown(lines[item.support[0]].text)}"
    if item.topic:
        return f"{_NUMBERING.sub('', item.topic)}: {text}"
    if item.about is not None:
        return f"Re “{shown(lines[item.about].text).removesuffix('.')}”: {text}"
    return text


def _as_order(line: Line) -> str:
    """Without its "I'll" or "Ben, can you"."""
    if not (task := line.task) or " " not in line.text[task.start :]:
        return line.text
    before, order = line.text[: task.opening], line.text[task.start :]
    needs_before = _CONDITION.search(before) or (points_back(order) and not line.points_back)
    is_someones_own = (
        re.search(r"\b(?:I|you)\b|^be\b", order) or order.split()[0].lower() != task.verb
    )
    is_doubtful = re.search(r"\b(?:maybe|probably|should|try|we)\b", line.text[: task.start], re.I)
    if needs_before or is_someones_own or is_doubtful:
        return line.text
    times = " ".join(WHEN.findall(before)[:1])
    return order.rstrip("?.") + f" {times[:1].lower()}{times[1:]}" * times.lower().startswith("to")


def _stopped(text: str) -> str:
    text = capitalized(_TRAILING.sub("", text) or text)
    return text + "." * (text.rstrip('"”)')[-1:] not in ".?!…")
