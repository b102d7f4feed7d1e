"""How likely each sentence is to state an action or a decision, by logistic regression."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise, repeat
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gistmill_engine.arrays import Scores, probability
from gistmill_engine.insights.minutes.cues import CHOICE, TASK
from gistmill_engine.insights.minutes.talk import Line

Kind = Literal["action", "decision"]
KINDS: tuple[Kind, ...] = ("action", "decision")

_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?|\d+")
_ASKING = frozenset({"propose", "request", "plan", "need"})
_REPLY_WITHIN = 4
_STRETCH, _PULL = 6, (2.5, 1.0)
# In anything shorter, a sentence's place says nothing.
LONG_MEETING = 200


def chances(lines: Sequence[Line], model: Mapping[str, Mapping[str, float]]) -> dict[Kind, Scores]:
    odds = np.array(
        [
            [math.fsum(map(model[kind].get, found, repeat(0.0))) for kind in KINDS]
            for found in features(lines)
        ]
    )
    if len(lines) >= LONG_MEETING:
        # Work is handed out in one stretch, and so are things settled: each makes others likelier.
        around = np.pad(probability(odds), ((_STRETCH, _STRETCH), (0, 0)))
        windows = sliding_window_view(around, 2 * _STRETCH + 1, axis=0)
        odds += np.multiply(_PULL, np.delete(windows, _STRETCH, axis=2).max(axis=2))
    return dict(zip(KINDS, probability(odds.T), strict=True))


def features(lines: Sequence[Line]) -> Iterator[set[str]]:
    """Each line's words and word pairs, its cues alone and in pairs, and how it was answered.

    The names of all but words start with "#". Those carry over to subjects that were never seen.
    """
    words = [words_of(line.text) for line in lines]
    for row, line in enumerate(lines):
        cues = sorted(line.cues)
        found = {"#", f"#label {line.label}", f"#length {min(len(words[row]), 40).bit_length()}"}
        found.update(f"#{cue}" for cue in cues)
        found.update(f"#{one} {other}" for one, other in combinations(cues, 2))
        found.add(f"#task {bool(line.cues & TASK)} choice {bool(line.cues & CHOICE)}")
        if line.cues & TASK and line.task:
            found.add(f"#given work {line.task.is_work}")
        if (reply := reply_to(lines, row)) is not None:
            answers = lines[reply].cues & {"yes", "no", "taken", "promise", "settled"}
            found.update(f"#{cue} > {answer}" for cue in line.cues & _ASKING for answer in answers)
        if row and lines[row - 1].turn != line.turn:
            asked = lines[row - 1].cues & _ASKING
            found.update(f"#{cue} < {ask}" for cue in cues for ask in asked)
        if len(lines) >= LONG_MEETING:
            # People promise and propose more lightly in a long meeting: cues get a second weight.
            found.update([f"@{cue}" for cue in found], [f"#place {row * 20 // len(lines)}"])
            near = (*words[max(row - 2, 0) : row], *words[row + 1 : row + 3])
            found.update(f"~{word}" for each in near for word in each if len(word) > 4)
        yield found | {*words[row], *map(" ".join, pairwise(["^", *words[row]]))}


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def reply_to(lines: Sequence[Line], row: int) -> int | None:
    """The first sentence of the next turn, if that comes soon."""
    later = range(row + 1, min(row + 1 + _REPLY_WITHIN, len(lines)))
    return next((each for each in later if lines[each].turn != lines[row].turn), None)
