"""The ranker's parts, how they add up to a score, and the form that they are shipped in."""

from base64 import b64decode, b64encode
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.ranker import features
from gistmill_engine.finding.ranker.features import Features
from gistmill_engine.finding.ranker.judge import Verdict, evidence, further_evidence, working_share
from gistmill_engine.finding.ranker.network import Network
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.finding.ranker.phrases import Cues, CueWords, WordingModel
from gistmill_engine.models import trained
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.word_tables import WordTable

_NETWORKS = "terms sentences english_terms english_sentences boilerplate unfit point".split()
# The weights of cues are stored as whole numbers of this.
_STEP = 0.001


class Reading(NamedTuple):
    """What the ranker makes of a text."""

    # The log of each sentence's odds of being the best one, give or take a constant.
    ranks: Scores
    # The log of each term's odds of being in a summary.
    term_odds: Scores
    # The rest is for English: the ranker's `stop_word_rates` for this kind of text, and the judge's
    # log odds that each sentence is unfit to quote, and its share for a working document.
    stop_word_rates: dict[str, list[float]]
    unfit: Scores
    working: float


# Scoring and selection both need a text's reading.
_READINGS: WeakKeyDictionary[Analysis, Reading] = WeakKeyDictionary()


@dataclass(frozen=True)
class Ranker:
    # These two know nothing of any language, and they alone rank text that is not English.
    terms: Network
    sentences: Network
    english_terms: Network
    english_sentences: Network
    # These three are the judge.
    boilerplate: Network
    unfit: Network
    point: Network
    # How much more or less often, in log odds, summaries use a term than `english_terms` expects.
    term_biases: dict[str, float]
    # How far wording is a summary's, boilerplate, unclear, the point's and a working document's.
    wording: WordingModel
    # For "spoken" and "written" texts: a stop word's share of a summary is the first number times
    # its share of the text, plus the second.
    stop_word_rates: dict[str, dict[str, list[float]]]

    def read(self, outline: Outline) -> Reading:
        text = features.of_text(outline)
        of_terms = features.of_terms(outline) | text
        return self.read_features(outline, of_terms, features.of_sentences(outline) | text)

    def read_features(
        self, outline: Outline, of_terms: Features, of_sentences: Features
    ) -> Reading:
        analysis, count = outline.analysis, outline.analysis.sentence_count
        # The log odds of what the judge is not asked about.
        unjudged = np.full(count, -np.inf)
        if analysis.language != "en":
            odds = self.terms(of_terms, len(analysis.terms))
            known = of_sentences | features.of_importance(outline, odds)
            ranks = _with_rules_of_thumb(outline, self.sentences(known, count), known)
            return Reading(ranks, odds, {}, unjudged, 0)
        summary, *worded, working = self.wording(outline)
        ranks, odds, known = self.as_in_references(outline, of_terms, of_sentences, summary)
        known |= evidence(outline, *worded)
        share, unfit, point = working_share(working), unjudged, unjudged
        if share or outline.is_spoken:
            known |= further_evidence(outline, ranks, known)
            unfit, point = self.unfit(known, count), self.point(known, count)
        verdict = Verdict(self.boilerplate(known, count), unfit, point, share)
        # A summary of a thread reports what people said, as one of a meeting does.
        rates = self.stop_word_rates["spoken" if outline.is_talk else "written"]
        return Reading(verdict.revised(ranks, outline.is_spoken), odds, rates, unfit, share)

    def as_in_references(
        self, outline: Outline, of_terms: Features, of_sentences: Features, wording: Scores
    ) -> tuple[Scores, Scores, Features]:
        """An English text's ranks before the judge's verdict, its terms' odds, and its features."""
        count, wording = outline.analysis.sentence_count, _centred(wording)
        odds = self._english_odds(outline, of_terms, wording)
        known = of_sentences | features.of_importance(outline, odds) | features.of_wording(wording)
        # The plainer network steadies the other on kinds of text that neither was trained on.
        ranks = (self.english_sentences(known, count) + self.sentences(known, count) + wording) / 2
        return _with_rules_of_thumb(outline, ranks, known), odds, known

    def _english_odds(self, outline: Outline, of_terms: Features, wording: Scores) -> Scores:
        terms = outline.analysis.terms
        odds = self.english_terms(of_terms | features.of_term_wording(outline, wording), len(terms))
        return odds + outline.analysis.tokens.of_terms(self._biases)

    def _biases(self, words: list[str], terms: list[str]) -> Scores:
        return self._bias_table(terms)

    @cached_property
    def _bias_table(self) -> WordTable:
        return WordTable(self.term_biases, self.term_biases.values(), otherwise=0)


def _centred(wording: Scores) -> Scores:
    return np.asarray(np.minimum(np.maximum(wording - _mean(wording), -3), 3))


def _mean(values: Scores) -> float:
    return float(np.add.reduce(values)) / len(values)


def _with_rules_of_thumb(outline: Outline, ranks: Scores, known: Features) -> Scores:
    # Most writing opens with its point and repeats it. Where the networks make little of the
    # opening, the text may be of a kind they never saw, so those two rules of thumb weigh in.
    place = outline.source.place
    doubt = min(max(1 - (_mean(ranks[place < 5]) - _mean(ranks)), 0), 1)
    return np.asarray(ranks + doubt * (6 / (4 + place) + 0.22 * known["like_all"]))


def reading_of(analysis: Analysis, outline: Outline | None = None) -> Reading:
    """By the shipped ranker. An outline that is at hand saves making another."""
    if analysis not in _READINGS:
        _READINGS[analysis] = shipped().read(outline or Outline(analysis))
    return _READINGS[analysis]


@cache
def shipped() -> Ranker:
    return from_data(trained.read(trained.shipped("ranker")))


def to_data(model: Ranker) -> dict[str, Any]:
    def rounded(array: Any) -> Any:
        return np.round(array.astype(float), 4).tolist()

    def packed(array: Any, kind: str) -> str:
        return b64encode(array.astype(kind).tobytes()).decode()

    data: dict[str, Any] = {
        "term_biases": {term: round(bias, 2) for term, bias in model.term_biases.items()},
        "stop_word_rates": model.stop_word_rates,
        "words": model.wording.vocabulary.words,
        # As bytes, which a command that starts cold reads in a tenth of the time.
        "cue_steps": packed(np.diff(model.wording.cues.listed, prepend=0), "<i8"),
        "cue_weights": packed(np.round(model.wording.weights / _STEP), "<i2"),
    }
    for name in _NETWORKS:
        network: Network = getattr(model, name)
        data[name] = {
            "inputs": network.inputs,
            "range": [rounded(network.lowest), rounded(network.highest)],
            "weights": list(map(rounded, network.weights)),
            "biases": list(map(rounded, network.biases)),
        }
    return data


def from_data(data: dict[str, Any]) -> Ranker:
    def network(stored: dict[str, Any]) -> Network:
        (lowest, highest), weights, biases = (
            [np.array(each, dtype=np.float32) for each in stored[part]]
            for part in ("range", "weights", "biases")
        )
        return Network(stored["inputs"], lowest, highest, weights, biases)

    cues = np.frombuffer(b64decode(data["cue_steps"]), "<i8").cumsum()
    weights = np.frombuffer(b64decode(data["cue_weights"]), "<i2").reshape(-1, len(cues)) * _STEP
    return Ranker(
        **{name: network(data[name]) for name in _NETWORKS},
        term_biases=data["term_biases"],
        stop_word_rates=data["stop_word_rates"],
        wording=WordingModel(CueWords(data["words"]), Cues(cues), weights),
    )
