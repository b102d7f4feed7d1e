"""The texts that the judge learns from, with what is known of each sentence."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.kinds import documents_of
from dev.records import records
from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text.analysis import analyse
from gistmill_shared.schemas.documents import Block, Document
from training.ranker.examples import Example
from training.ranker.labels import labels, working_documents, written_documents
from training.texts import key_of

SIDES = BOILERPLATE, UNCLEAR, POINT = range(3)
_CHANCES = {
    "boilerplate": (1, 0, 0),
    "fragment": (0, 1, 0),
    "dependent": (0, 1, 0),
    "ordinary": (0, 0, 0),
    "point": (0, 0, 1),
}
# How much a sentence counts, against 1 for one with a label.
_UNLABELLED = 0.06
_WRITTEN = 3
_FROM_EARNINGS = 0.25
_FROM_EXCERPTS = 0.5
_FROM_MINUTES = 0.05
_FROM_REFERENCES = {"news": 0.03, "papers": 0.05, "bills": 0.5, "meetings": 0.1}
# In a longer document, a draw of this many stands for all its sentences.
_MOST_UNLABELLED = 150


@dataclass(frozen=True)
class Case:
    kind: str
    outline: Outline
    # For each sentence: its chance of being on each of the sides, and how much each counts.
    chances: Scores
    weights: Scores
    labelled: Flags

    @classmethod
    def of(cls, kind: str, outline: Outline) -> "Case":
        shape = outline.analysis.sentence_count, len(SIDES)
        return cls(kind, outline, np.zeros(shape), np.zeros(shape), np.zeros(shape[0], bool))

    def excerpt(self, rows: Integers) -> "Case | None":
        """A text of these sentences alone, unless they are split otherwise when they stand so."""
        analysis = self.outline.analysis
        blocks = list(map(Block, analysis.starts[rows].tolist(), analysis.ends[rows].tolist()))
        outline = _outline(analysis.documents[0].model_copy(update={"blocks": blocks}))
        if outline.analysis.sentence_count != len(rows):
            return None
        weights = self.weights[rows] * _FROM_EXCERPTS
        return Case(self.kind, outline, self.chances[rows], weights, self.labelled[rows])


def load_cases(data: Path, examples: list[Example]) -> list[Case]:
    cases = [
        *_working(data),
        *(Case.of("written", _outline(document)) for document in written_documents()),
        *_minutes(data),
        *_referenced(examples),
    ]
    apply_labels(cases)
    return cases


def apply_labels(cases: list[Case]) -> None:
    """The copies of a sentence share its label's weight."""
    known = labels()
    keys = [list(map(key_of, case.outline.analysis.texts)) for case in cases]
    copies = Counter(key for own in keys for key in own if key in known)
    for case, own in zip(cases, keys, strict=True):
        worth = _WRITTEN if case.kind == "written" else 1
        for row, key in enumerate(own):
            if key in known:
                case.chances[row] = _CHANCES[known[key]]
                case.weights[row], case.labelled[row] = worth * copies[key] ** -0.8, True


def _working(data: Path) -> Iterator[Case]:
    for _, document in working_documents(data, unseen=False):
        case = Case.of("working", _outline(document))
        keys = list(map(key_of, case.outline.analysis.texts))
        drawn = np.argsort(keys, kind="stable")[:_MOST_UNLABELLED]
        case.weights[drawn] = _UNLABELLED * len(keys) / len(drawn)
        yield case


def _minutes(data: Path) -> Iterator[Case]:
    """The point is the evidence for an action or a decision, which is no boilerplate."""
    for record in records(data / "minutes/ami.train.jsonl.gz"):
        case = Case.of("minutes", _outline(*documents_of(record)))
        analysis = case.outline.analysis
        for item in record["actions"] + record["decisions"]:
            for start, end in item["evidence"]:
                case.chances[(analysis.starts < end) & (analysis.ends > start), POINT] = 1
        case.weights[:, POINT] = _FROM_MINUTES
        case.weights[:, BOILERPLATE] = _FROM_MINUTES * case.chances[:, POINT]
        yield case


def _referenced(examples: list[Example]) -> Iterator[Case]:
    """What is close to a reference is no boilerplate. In an earnings call, it is the point."""
    for example in examples:
        if example.kind == "earnings":
            case = Case.of("earnings", example.outline)
            case.chances[:, POINT] = ((example.merit - 1) / 2.5).clip(0, 1)
            case.weights[:, POINT] = _FROM_EARNINGS
            yield case
        elif not example.stripped:
            case = Case.of("referenced", example.outline)
            case.weights[example.merit > 1, BOILERPLATE] = _FROM_REFERENCES[example.kind]
            yield case


def _outline(document: Document) -> Outline:
    return Outline(analyse([document], "en"))
