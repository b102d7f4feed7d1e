"""An action or a decision, as the lines that state it, accept it and bear on it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gistmill_engine.insights.minutes.scoring import Kind
from gistmill_engine.insights.minutes.talk import Line
from gistmill_engine.models.encoders import Floats

LIKELY = 0.5
# A sentence this likely may be evidence for an item, or one of the best that a long meeting has.
POSSIBLE = 0.04


@dataclass
class Item:
    """`said` are the rows of its text, `support` accept or restate it, and `related` bear on it."""

    kind: Kind
    chance: float
    said: list[int]
    # The row that its "it" or "that" stands for.
    about: int | None = None
    # What it concerns, where its words do not say: a note-taker's heading, or "the offsite".
    topic: str | None = None
    support: list[int] = field(default_factory=list)
    related: list[int] = field(default_factory=list)
    owner: str | None = None
    is_refused: bool = False
    # In so many words: "We have decided to".
    is_declared: bool = False
    # How likely a reader is to keep it. `chance` is only that its words state one.
    merit: float = 0
    vector: Floats = field(default_factory=lambda: np.zeros(1, np.float32))

    @property
    def told(self) -> list[int]:
        """The rows that a reader is shown."""
        return self.said if self.about is None else [self.about, *self.said]

    def evidence(self, lines: Sequence[Line]) -> list[int]:
        """Its rows, the most telling first. That someone agreed to a decision tells least."""
        rows = dict.fromkeys(self.told + self.support + self.related)
        return sorted(rows, key=lambda row: self.is_mere_assent(lines, row))

    def is_mere_assent(self, lines: Sequence[Line], row: int) -> bool:
        return self.kind == "decision" and row in self.support and lines[row].is_bare

    def cues(self, lines: Sequence[Line]) -> set[str]:
        return {cue for row in self.said for cue in lines[row].cues}

    def text(self, lines: Sequence[Line]) -> str:
        """What it says. That takes in what it points to only where it says nothing else."""
        rows = self.told if lines[self.said[-1]].is_bare else self.said
        return " ".join(lines[row].text for row in rows)
