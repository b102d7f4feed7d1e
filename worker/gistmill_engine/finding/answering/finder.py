"""Narrowing a text down to a question's answer, in stages that each cost more for a sentence.

Every stage ranks by a weighted sum of signals. training/answers fits the weights.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Integers, Scores, probability
from gistmill_engine.context import Context
from gistmill_engine.finding import methods
from gistmill_engine.finding.answering.asking import is_english
from gistmill_engine.finding.answering.declining import from_signals, least_met
from gistmill_engine.finding.answering.passages import Passages
from gistmill_engine.finding.answering.reading import margins
from gistmill_engine.finding.answering.retrieving import Retriever, Signals
from gistmill_engine.finding.answering.vectors import Vectors
from gistmill_engine.finding.answering.words import WordIndex
from gistmill_engine.models import trained
from gistmill_engine.models.encoders import Encoder, load_encoder
from gistmill_engine.models.store import carrying_on
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.results import Notice, unwrapped

# The encoder, the reranker and any reader.
MODELS = {
    "english": ("minilm", "minilm-reranker", "tinyroberta-squad2"),
    "multilingual": ("minilm-multilingual", "minilm-reranker-multilingual"),
    "words": (),
}
_RERANKED, _READ = 30, 16
# Work in words to be encoded, of which a second does about 10,000. More leaves the quick queue.
_QUICK_WORK, _QUESTION_WORK = 20_000, 2500

Weights = Mapping[str, Mapping[str, Mapping[str, float]]]


class Ranking(NamedTuple):
    """One stage's rows, the best first."""

    stage: str
    rows: Integers
    scores: Scores
    signals: Signals


class Found(NamedTuple):
    # Of the passages, the best first, and each one's chance of being the answer if there is one.
    rows: Integers
    chances: Scores
    # The chance that they hold an answer.
    confidence: float
    # For every passage: its cosine with the question, or 0 where that is not known.
    likeness: Scores

    @property
    def is_answered(self) -> bool:
        return self.confidence >= 0.5


class Finder:
    def __init__(self, prose: Analysis, context: Context, weights: Weights | None = None) -> None:
        """Training gives `weights`."""
        self.passages = Passages(prose, methods.score("auto", prose, context))
        self.words = WordIndex(self.passages.analysis)
        self.warnings: list[Notice] = []
        self._context = context
        self._weights: Weights = trained.load("answers") if weights is None else weights
        self._models: dict[str, list[Encoder]] = {"words": []}
        self._retrievers: dict[str, Retriever] = {}

    def find_all(self, questions: Sequence[str]) -> dict[str, Found]:
        kits = {question: self._kit_for(question) for question in questions}
        retrievers = [self._retriever(kit) for kit in dict.fromkeys(kits.values())]
        unread = [retriever.work(len(kits)) for retriever in retrievers]
        work = sum(unread) + _QUESTION_WORK * sum(kit != "words" for kit in kits.values())
        if work * (2 if "multilingual" in kits.values() else 1) > _QUICK_WORK:
            self._context.go_slow()
        done = 0.0

        def report(more: float) -> None:
            self._context.progress("summarizing", min((done + more) / max(work, 1), 1))

        for retriever in retrievers:
            done += retriever.prepare(report)
        found = {}
        each = (work - done) / max(len(kits), 1)
        for question, kit in kits.items():
            found[question] = self._find(unwrapped(question), kit)
            done += each
            report(0)
        for retriever in retrievers:
            retriever.keep()
        return found

    def _kit_for(self, question: str) -> str:
        """Which of `MODELS` it gets."""
        is_english = self.passages.analysis.language == "en" and self._is_english(question)
        return self.load("english" if is_english else "multilingual")

    def load(self, kit: str) -> str:
        """The same kit, or "words" if its models cannot be had."""
        if kit not in self._models:
            try:
                self._models[kit] = [load_encoder(name, self._context) for name in MODELS[kit]]
            except GistmillError as error:
                consequence = "The text was searched by words, not by meaning."
                self.warnings.append(carrying_on(error, consequence))
                self._models[kit] = []
        return kit if self._models[kit] else "words"

    def rankings(self, question: str, kit: str) -> Iterator[Ranking]:
        rows, signals = self._retriever(kit).signals(question, self._is_english(question))
        yield (ranking := self._ranked(kit, "retrieve", rows, signals))
        models = self._models[kit]
        if len(models) > 1:
            rows, signals = self._best(ranking, _RERANKED)
            pairs = [(question, self.passages.in_context(row)) for row in rows.tolist()]
            logits = models[1].pair_logits(pairs)[:, 0] / 3
            # An answer often stands next to the sentence that names its subject.
            gains = np.maximum(logits - logits[:, None], 0) * (np.abs(rows[:, None] - rows) == 1)
            signals |= {"reranker": logits, "reranker_beside": gains.max(axis=1)}
            signals["reranker_if_common"] = logits * signals["common"]
            yield (ranking := self._ranked(kit, "rerank", rows, signals))
        if len(models) > 2:
            rows, signals = self._best(ranking, _READ)
            read = margins(models[2], question, self.passages, rows) / 3
            signals |= {"reader": read, "reader_sure": np.maximum(read, 0)}
            signals["reader_if_common"] = read * signals["common"]
            yield self._ranked(kit, "read", rows, signals)

    def evidence(self, question: str, kit: str, ranking: Ranking) -> dict[str, float]:
        """From the last ranking, the signals of whether there is an answer at all."""
        evidence = {"bias": 1, "score": ranking.scores[0]} | from_signals(question, ranking.signals)
        if kit != "multilingual":
            evidence["rarest_unknown"] = self.words.rarest_unknown(question)
        if kit == "words":
            evidence["known_words"] = self.words.share_known(question)
        else:
            encoder = self._models[kit][0]
            evidence["least_met"] = 3 * least_met(question, self.passages, ranking.rows, encoder)
        return {name: float(value) for name, value in evidence.items()}

    def _find(self, question: str, kit: str) -> Found:
        rankings = list(self.rankings(question, kit))
        first, last = rankings[0], rankings[-1]
        odds = _weighted(self._weights[kit]["decline"], self.evidence(question, kit, last))
        likeness = np.zeros(self.passages.count)
        likeness[first.rows] = first.signals.get("cosine", 0) / 10
        chances = np.exp(last.scores[:_READ] - last.scores[0])
        confidence = float(probability(odds))
        return Found(last.rows[:_READ], chances / chances.sum(), confidence, likeness)

    def _ranked(self, kit: str, stage: str, rows: Integers, signals: Signals) -> Ranking:
        scores = np.zeros(len(rows)) + _weighted(self._weights[kit].get(stage, {}), signals)
        order = np.argsort(-scores, kind="stable")
        return Ranking(stage, rows[order], scores[order], _taken(signals, order))

    def _best(self, ranking: Ranking, count: int) -> tuple[Integers, Signals]:
        """With no citation, and none that repeats another under the same heading."""
        passages = self.passages
        places: dict[str, int] = {}
        for place, row in enumerate(ranking.rows.tolist()):
            if not passages.is_citation(row):
                places.setdefault(passages.source_label(row) + passages.labelled(row), place)
            if len(places) == count:
                break
        kept = np.array(list(places.values()) or [0])
        return ranking.rows[kept], _taken(ranking.signals, kept)

    def _is_english(self, question: str) -> bool:
        is_in_english = self.passages.analysis.language == "en"
        return is_english(question, self.words.share_known(question) * is_in_english)

    def _retriever(self, kit: str) -> Retriever:
        if kit not in self._retrievers:
            vectors = None
            if kit != "words":
                vectors = Vectors(MODELS[kit][0], self._models[kit][0], self._context)
            self._retrievers[kit] = Retriever(self.passages, self.words, vectors)
        return self._retrievers[kit]


def _weighted(weights: Mapping[str, float], signals: Mapping[str, float | Scores]) -> Scores:
    return np.asarray(sum(weight * signals[name] for name, weight in weights.items()))


def _taken(signals: Signals, places: Integers) -> Signals:
    return {name: values[places] for name, values in signals.items()}
