"""How the answer to a common question tends to be worded, from wordings.txt.

Searching for a likely answer, not for the question, is HyDE (Gao et al. 2023) with no model.
"""

import math
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.answering.words import stems_of
from gistmill_engine.models.encoders import Encoder, Floats

# A common question counts for nothing if it is less alike than the first, and fully at the second.
_UNLIKE, _ALIKE = 0.35, 0.8
_MOST_ENTRIES, _SHARPNESS = 3, 15


class Wording(NamedTuple):
    answers: tuple[str, ...]
    comes_early: bool
    # An answer has a word of each of these, such as "renew" or "extend".
    needs: tuple[tuple[str, ...], ...]


class _Common(NamedTuple):
    question: str
    stems: set[str]
    wording: Wording


def likely_wordings(
    question: str, is_english: bool, encoder: Encoder | None, vector: Floats | None
) -> dict[Wording, float]:
    """With weights that add up to at most 1."""
    measures = [_shared_words(question)] if is_english else []
    if encoder and vector is not None:
        measures.append(np.asarray(_vectors(encoder) @ vector, np.float64))
    if not measures:
        return {}
    likeness = np.mean(measures, axis=0)
    best: dict[Wording, float] = {}
    for index in np.argsort(-likeness, kind="stable").tolist():
        if likeness[index] <= _UNLIKE or len(best) == _MOST_ENTRIES:
            break
        best.setdefault(_common()[index].wording, float(likeness[index]))
    shares = np.exp(_SHARPNESS * np.array(list(best.values())))
    trust = min((likeness.max() - _UNLIKE) / (_ALIKE - _UNLIKE), 1)
    return dict(zip(best, (trust * shares / shares.sum()).tolist(), strict=True))


def _shared_words(question: str) -> Scores:
    """An F-measure that forgives a long question its other words.

    A word of many questions, such as "agreement", counts for little.
    """
    uses = _uses()

    def mass(stems: set[str]) -> float:
        return sum(1 / math.sqrt(uses.get(stem, 2)) for stem in sorted(stems))

    asked = stems_of(question, "en")
    return np.array(
        [
            float(own.question == question)
            or mass(asked & own.stems) / max(0.25 * mass(asked) + 0.75 * mass(own.stems), 1e-9)
            for own in _common()
        ]
    )


@cache
def _entries() -> list[list[str]]:
    """Each is its line of questions, and then its other lines."""
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    return [entry.strip().splitlines() for entry in text.split("\n\n") if entry[0] != "#"]


@cache
def _common() -> list[_Common]:
    common = []
    for questions, *lines in _entries():
        answers = tuple(line[2:] for line in lines if line[0] == ">")
        needs = tuple(tuple(line[2:].split()) for line in lines if line[0] == "!")
        wording = Wording(answers, questions[0] == "^", needs)
        asked = questions.removeprefix("^ ").split(" | ")
        common += [_Common(question, stems_of(question, "en"), wording) for question in asked]
    return common


@cache
def _uses() -> Counter[str]:
    """How many entries ask with each word."""
    return Counter(stem for questions, *_ in _entries() for stem in stems_of(questions, "en"))


@cache
def _vectors(encoder: Encoder) -> Floats:
    return encoder.vectors([own.question for own in _common()])
