"""Narrowing a text down to a question's answer, in stages that each cost more for a sentence.

Every stage ranks by a weighted sum of signals. training/answers fits the weights.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Integers, Scores, probability
from gistmill_engine.context import Context
from gistmill_engine.finding import methods
from gistmill_engine.finding.answering.asking import (
    as_sentence,
    is_about_asking,
    is_english,
    names_in,
    unframed,
)
from gistmill_engine.finding.answering.declining import (
    by_kind_of_text,
    from_signals,
    from_words,
    least_met,
)
from gistmill_engine.finding.answering.passages import Passages
from gistmill_engine.finding.answering.retrieving import Retriever, Signals
from gistmill_engine.finding.answering.vectors import Vectors
from gistmill_engine.finding.answering.words import WordIndex
from gistmill_engine.models import trained
from gistmill_engine.models.encoders import Encoder, load_encoder
from gistmill_engine.models.store import carrying_on
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.results import Notice, unwrapped

# The encoder, the reranker and any judge of whether a sentence answers.
MODELS = {
    "english": ("minilm", "minilm-reranker", "electra-qnli"),
    "multilingual": ("minilm-multilingual", "minilm-reranker-multilingual"),
    "words": (),
}
# A kit has a stage for each of its models, and the first even with none.
_STAGES = ("retrieve", "rerank", "judge")
_RERANKED, _JUDGED = 30, 10
# So far behind the best, a sentence is not worth a later stage's time.
_HOPELESS, _FEWEST = 6, 4
# The judge's logits bunch above this, so there a little counts for much.
_SURE = 1.5
# Work in words to be encoded, of which a second does about 10,000. More leaves the quick queue.
_QUICK_WORK, _QUESTION_WORK = 20_000, 2500

Weights = Mapping[str, Mapping[str, Mapping[str, float]]]


class Ranking(NamedTuple):
    """One stage's rows, the best first."""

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
    def __init__(self, prose: Analysis, context: Context) -> None:
        self.passages = Passages(prose, methods.score("auto", prose, context))
        self.words = WordIndex(self.passages.analysis)
        self.warnings: list[Notice] = []
        self._context = context
        self._weights: Weights = trained.load("answers")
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
            found[question] = self._find(unframed(unwrapped(question)), kit)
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

    def signals(
        self, question: str, kit: str, before: Ranking | None, stage: str
    ) -> tuple[Integers, Signals]:
        """The rows that a stage looks at, given the ranking before it, and what it sees."""
        if before is None:
            return self._retriever(kit).signals(question, self._is_english(question))
        passages, model = self.passages, self._models[kit][_STAGES.index(stage)]
        if stage == "rerank":
            rows, signals = self._best(before, _RERANKED, question)
            pairs = [(question, passages.in_context(row)) for row in rows.tolist()]
            logits = model.pair_logits(pairs)[:, 0] / 3
            # An answer often stands next to the sentence that names its subject.
            gains = np.maximum(logits - logits[:, None], 0) * (np.abs(rows[:, None] - rows) == 1)
            signals |= {"reranker": logits, "reranker_beside": gains.max(axis=1)}
            return rows, signals | {"reranker_if_common": logits * signals["common"]}
        rows, signals = self._best(before, _JUDGED, question)
        texts = [passages.source_label(row) + passages.labelled(row) for row in rows.tolist()]
        logits = model.pair_logits([(as_sentence(question), text) for text in texts])[:, 0] / 3
        return rows, signals | {
            "judge": logits,
            "judge_sure": 3 * np.maximum(logits - _SURE, 0),
            "judge_if_common": logits * signals["common"],
            "names": np.log1p([len(names_in(passages.text(row)).split()) for row in rows.tolist()]),
        }

    def evidence(self, question: str, kit: str, ranking: Ranking) -> dict[str, float]:
        """From the last ranking, the signals of whether there is an answer at all."""
        passages, best = self.passages, int(ranking.rows[0])
        evidence = {"bias": 1, "score": ranking.scores[0]} | from_signals(question, ranking.signals)
        # Among more sentences, the best scores higher by chance.
        evidence["size"] = np.log(passages.count).clip(1.5, 6)
        if kit == "multilingual":
            # In another language, only a vector can tell if a common question's answer is one.
            is_foreign = passages.analysis.language != "en"
            evidence["foreign_common"] = 3 * is_foreign * evidence["common"]
            evidence["foreign_wording"] = is_foreign * ranking.signals["wording"][0]
            evidence["least_met"] = 3 * least_met(
                question, passages, ranking.rows, self._models[kit][0]
            )
        else:
            evidence |= from_words(question, passages, self.words, best, ranking.signals)
        if kit == "english":
            evidence = by_kind_of_text(evidence, passages.exposition)
        if kit == "words":
            evidence["known_words"] = self.words.share_known(question)
        return {name: float(value) for name, value in evidence.items()}

    def _find(self, question: str, kit: str) -> Found:
        rankings: list[Ranking] = []
        for stage in stages_of(kit):
            seen = self.signals(question, kit, rankings[-1] if rankings else None, stage)
            rankings.append(ranked(*seen, self._weights[kit][stage]))
        first, last = rankings[0], rankings[-1]
        odds = _weighted(self._weights[kit]["decline"], self.evidence(question, kit, last))
        likeness = np.zeros(self.passages.count)
        likeness[first.rows] = first.signals.get("cosine", 0) / 10
        chances = np.exp(last.scores[:_JUDGED] - last.scores[0])
        confidence = float(probability(odds))
        return Found(last.rows[:_JUDGED], chances / chances.sum(), confidence, likeness)

    def _best(self, ranking: Ranking, count: int, question: str) -> tuple[Integers, Signals]:
        """With no citation, signature or open question, and no repeat under the same heading."""
        passages, may_ask = self.passages, is_about_asking(question)
        places: dict[str, int] = {}
        for place, row in enumerate(ranking.rows.tolist()):
            is_no_answer = passages.is_citation(row) or passages.is_signature(row)
            if not is_no_answer and (may_ask or not passages.is_open(row)):
                places.setdefault(passages.source_label(row) + passages.labelled(row), place)
            is_hopeless = ranking.scores[place] < ranking.scores[0] - _HOPELESS
            if len(places) == count or (is_hopeless and len(places) >= _FEWEST):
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


def stages_of(kit: str) -> tuple[str, ...]:
    return _STAGES[: max(len(MODELS[kit]), 1)]


def ranked(rows: Integers, signals: Signals, weights: Mapping[str, float]) -> Ranking:
    scores = _weighted(weights, signals)
    order = np.argsort(-scores, kind="stable")
    return Ranking(rows[order], scores[order], _taken(signals, order))


def _weighted(weights: Mapping[str, float], signals: Mapping[str, float | Scores]) -> Scores:
    return np.asarray(sum(weight * signals[name] for name, weight in weights.items()))


def _taken(signals: Signals, places: Integers) -> Signals:
    return {name: values[places] for name, values in signals.items()}
