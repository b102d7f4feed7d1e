"""How likely a reader is to keep each item: a second logistic regression, on its form and meaning.

It learned from what the first finds likeliest, so it knows "I'll close the door" from a task.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from gistmill_engine.insights.minutes.items import Item
from gistmill_engine.insights.minutes.scoring import LONG_MEETING, words_of
from gistmill_engine.insights.minutes.talk import Line

# A stray letter, or a sentence that starts again: "the my", "to I".
_GARBLED = re.compile(r"(?<!\S)[b-hj-z][ .]|\b(?:the|a) (?:I|we|my|the|you|in)\b|\. \"")
_SURE = 1e-3


def weigh(lines: Sequence[Line], items: Sequence[Item], model: Mapping[str, Any]) -> None:
    """Sets each one's `merit`. `model` has weights for `traits`, `odds` and any `meaning`."""
    meaning = {kind: np.array(weights) for kind, weights in model.get("meaning", {}).items()}
    for item in items:
        odds = math.fsum(map(model["traits"].get, traits(lines, item), repeat(0.0)))
        odds += model["odds"] * log_odds(item)
        odds += float(meaning[item.kind] @ item.vector) if meaning else 0
        item.merit = 1 if lines[item.said[-1]].label else 1 / (1 + math.exp(-odds))


def log_odds(item: Item) -> float:
    chance = min(max(item.chance, _SURE), 1 - _SURE)
    return math.log(chance / (1 - chance))


def traits(lines: Sequence[Line], item: Item) -> set[str]:
    """Its words, and its form: that alone, for its kind, and for its length of conversation."""
    form = [f"#{trait}" for trait in _form(lines, item)]
    setting = "long" if len(lines) >= LONG_MEETING else "short"
    words = words_of(lines[item.said[-1]].text)
    return {
        *form,
        *(f"{trait} {side}" for trait in form for side in (item.kind, setting)),
        *words,
        *(f"^{word}" for word in words[:1]),
        *(f"{word}$" for word in words[-1:]),
    }


def _form(lines: Sequence[Line], item: Item) -> Iterator[str]:
    line = lines[item.said[-1]]
    flags = {
        "item": True,
        "bare": line.is_bare,
        "points back": line.points_back,
        "explained": item.about is not None,
        "fragment": line.is_fragment,
        "unfinished": line.text[-1] not in ".?!",
        "garbled": _GARBLED.search(line.text),
        "task": line.task,
        "task of work": line.task and line.task.is_work,
        "owned": item.owner,
        "given": item.owner not in (None, line.speaker),
        "accepted": item.support,
        "spoken": line.speaker,
    }
    yield from (name for name, holds in flags.items() if holds)
    yield from line.cues
    yield f"terms {min(len(line.subject), 16).bit_length()}"
    yield f"words {min(len(line.text.split()), 64).bit_length()}"
