"""The signals that are cheap enough to give every sentence: its words, and its vector."""

import re
from functools import cached_property

import numpy as np

from gistmill_engine.arrays import Flags, Integers, Scores, share_of_best
from gistmill_engine.finding.answering.asking import (
    is_about_the_writers,
    names_in,
    wants_a_definition,
)
from gistmill_engine.finding.answering.expecting import expected_by
from gistmill_engine.finding.answering.passages import Passages
from gistmill_engine.finding.answering.vectors import Vectors
from gistmill_engine.finding.answering.wordings import Wording, likely_wordings
from gistmill_engine.finding.answering.words import WordIndex, bm25
from gistmill_engine.finding.ranker.features import nearby
from gistmill_engine.models.encoders import Floats, Progress
from gistmill_engine.text.tokens import terms_of

Signals = dict[str, Scores]

# Of a text with more sentences than the first, only the second are encoded for each question.
# Words choose them: the question's own, and those of the text's commonest that mean the same.
_WHOLE, _SHORTLIST = 2500, 600
_COMMONEST_TERMS, _RELATED_TERMS = 6000, 5
_SENTENCE_WORDS = 25
_DIGIT = re.compile(r"\d")
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")


class Retriever:
    def __init__(self, passages: Passages, words: WordIndex, vectors: Vectors | None) -> None:
        self._passages, self._words, self._vectors = passages, words, vectors
        self._is_whole = passages.count <= _WHOLE
        self._prepared: Floats | None = None

    def work(self, questions: int) -> int:
        """About how many words are yet to be encoded."""
        shortlists = 0 if self._is_whole else questions * _SHORTLIST * _SENTENCE_WORDS
        return self._unprepared() + shortlists if self._vectors else 0

    def prepare(self, report: Progress) -> int:
        """Encode what every question needs, and keep it. Reports and returns the words done."""
        work = self._unprepared()
        if self._vectors:
            self._prepared = self._vectors.of(self._needed, lambda share: report(share * work))
            self.keep()
        return work

    def keep(self) -> None:
        if self._vectors:
            self._vectors.keep()

    def signals(self, question: str, is_english: bool) -> tuple[Integers, Signals]:
        passages = self._passages
        encoder = self._vectors.encoder if self._vectors else None
        asked = encoder.vectors([question])[0] if encoder else None
        wordings = likely_wordings(question, is_english, encoder, asked)
        words = share_of_best(self._words.matches(question))
        names = names_in(question) * is_english
        signals = passages.signals | {
            "words": words,
            "words_nearby": nearby(words, 2),
            "coverage": self._words.coverage(question),
            "lacks_name": bool(terms_of(names, "en")) * (1 - self._words.coverage(names)),
            **self._by_kind(question),
            **self._by_wording(wordings),
        }
        if encoder is None or asked is None:
            return np.arange(passages.count), signals
        rows, vectors = self._encoded(question, signals)
        cosines = 10 * vectors @ asked
        around = np.zeros(passages.count)
        around[rows] = cosines - cosines.mean()
        signals |= {"cosine_nearby": nearby(around, 2), "cosine_before": np.r_[0, around[:-1]]}
        signals["cosine_led_up_to"] = np.maximum(signals["cosine_before"], 0) * passages.is_sequel
        signals = {name: values[rows] for name, values in signals.items()}
        signals |= {"cosine": cosines, "wording": np.zeros(len(rows))}
        for (answers, *_), weight in wordings.items():
            signals["wording"] += 10 * weight * (vectors @ encoder.vectors(answers).T).max(axis=1)
        return rows, signals

    def _by_kind(self, question: str) -> Signals:
        """Whether a sentence has the kind of thing that is asked for."""
        passages = self._passages
        signals: Signals = {name: np.zeros(passages.count) for name in ("number", "name_or_reason")}
        if expected := expected_by(question):
            if passages.analysis.language == "en":
                name = "number" if expected.is_number else "name_or_reason"
                signals[name] += passages.having(expected.pattern)
            elif expected.is_number:
                signals["number"] += passages.having(_DIGIT)
        signals["first_person"] = passages.having(_WE).astype(np.float64)
        signals["we"] = signals["first_person"] * is_about_the_writers(question)
        return signals | {"definition": passages.signals["opening"] * wants_a_definition(question)}

    def _by_wording(self, wordings: dict[Wording, float]) -> Signals:
        words, is_in_english = self._words, self._passages.analysis.language == "en"
        names = (
            "common",
            "wording_words",
            "wording_coverage",
            "wording_phrases",
            "early",
            "lacks_key",
        )
        signals = {name: np.zeros(self._passages.count) for name in names}
        for (answers, comes_early, needs), weight in wordings.items():
            values: tuple[float | Scores | Flags, ...] = (
                1,
                share_of_best(words.matches(" ".join(answers))),
                3 * np.max([words.coverage(answer) for answer in answers], axis=0),
                10 * np.max([words.phrases(answer) for answer in answers], axis=0),
                2 * comes_early * self._passages.earliness,
                is_in_english and ~np.all([words.has_any(need) for need in needs], axis=0),
            )
            for name, value in zip(names, values, strict=True):
                signals[name] += weight * value
        return signals

    def _encoded(self, question: str, signals: Signals) -> tuple[Integers, Floats]:
        assert self._vectors
        if self._prepared is None:
            self._prepared = self._vectors.of(self._needed)
        if self._is_whole:
            return np.arange(self._passages.count), self._prepared
        analysis = self._passages.analysis
        asked = self._vectors.encoder.vectors([question, *terms_of(question, analysis.language)])
        nearest = np.argsort(-asked @ self._prepared.T, axis=1)[:, :_RELATED_TERMS]
        related = share_of_best(bm25(analysis, self._commonest[np.unique(nearest)]))
        matches = signals["words"] + signals["wording_words"] + related
        promise = matches + nearby(matches, 2) + 0.05 * signals["salience"]
        rows = np.sort(np.argsort(-promise, kind="stable")[:_SHORTLIST])
        return rows, self._vectors.of(self._labelled(rows))

    def _unprepared(self) -> int:
        missing = self._vectors.missing(self._needed) if self._vectors else []
        return sum(2 + len(text.encode(errors="replace")) // 7 for _, text in missing)

    @cached_property
    def _needed(self) -> list[tuple[int, str]]:
        if self._is_whole:
            return self._labelled(np.arange(self._passages.count))
        analysis = self._passages.analysis
        rows, columns, _, _ = analysis.entries
        # A term is kept with a source that has it, so that it goes when that does.
        sources = np.zeros(len(analysis.terms), dtype=np.int64)
        sources[columns] = analysis.sources[rows]
        return [(int(sources[own]), analysis.terms[own]) for own in self._commonest.tolist()]

    @cached_property
    def _commonest(self) -> Integers:
        frequency = self._passages.analysis.sentence_frequency
        return np.argsort(-frequency, kind="stable")[:_COMMONEST_TERMS]

    def _labelled(self, rows: Integers) -> list[tuple[int, str]]:
        sources = self._passages.analysis.sources[rows].tolist()
        return list(zip(sources, map(self._passages.labelled, rows.tolist()), strict=True))
