"""The ranker's parts, how they add up to a score, and the form that they are shipped in."""

from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.ranker import features
from gistmill_engine.finding.ranker.features import Features
from gistmill_engine.finding.ranker.network import Network
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.finding.ranker.phrases import Phrases, Wording
from gistmill_engine.models import trained

USES = 12
_NETWORKS = ("terms", "sentences", "english_terms", "english_sentences")


@dataclass(frozen=True)
class Ranker:
    # These two know nothing of any language, and they alone rank text that is not English.
    terms: Network
    sentences: Network
    english_terms: Network
    english_sentences: Network
    # How much more or less often, in log odds, summaries use a term than `english_terms` expects.
    term_biases: dict[str, float]
    wording: Wording
    # For "spoken" and "written" texts: the share of summaries with a stop word over 0, 1... times.
    stop_word_uses: dict[str, dict[str, list[float]]]

    def rank(self, outline: Outline) -> Scores:
        """The log of each sentence's odds of being the best one, give or take a constant."""
        text = features.of_text(outline)
        of_terms = features.of_terms(outline) | text
        return self.rank_features(outline, of_terms, features.of_sentences(outline) | text)

    def rank_features(self, outline: Outline, of_terms: Features, of_sentences: Features) -> Scores:
        ranks = self._learnt(outline, of_terms, of_sentences)
        # Most writing opens with its point and repeats it. Where the networks make little of the
        # opening, the text may be of a kind they never saw, so those two rules of thumb weigh in.
        place = outline.source.place
        doubt = np.clip(1 - (ranks[place < 5].mean() - ranks.mean()), 0, 1)
        return np.asarray(ranks + doubt * (6 / (4 + place) + 0.22 * of_sentences["like_all"]))

    def _learnt(self, outline: Outline, of_terms: Features, of_sentences: Features) -> Scores:
        terms, count = outline.analysis.terms, outline.analysis.sentence_count
        if outline.analysis.language != "en":
            odds = self.terms(of_terms, len(terms))
            return self.sentences(of_sentences | features.of_importance(outline, odds), count)
        wording = self.wording(outline)
        odds = self.english_odds(outline, of_terms, wording)
        known = of_sentences | features.of_importance(outline, odds) | features.of_wording(wording)
        # The plainer network steadies the other on kinds of text that neither was trained on.
        return (self.english_sentences(known, count) + self.sentences(known, count) + wording) / 2

    def english_odds(self, outline: Outline, of_terms: Features, wording: Scores) -> Scores:
        """The log of each term's odds of being in a summary."""
        terms = outline.analysis.terms
        odds = self.english_terms(of_terms | features.of_term_wording(outline, wording), len(terms))
        odds += np.fromiter(map(self.term_biases.get, terms, repeat(0.0)), float, len(terms))
        return odds


@cache
def shipped() -> Ranker:
    return from_data(trained.read(trained.shipped("ranker")))


def to_data(model: Ranker) -> dict[str, Any]:
    def rounded(array: Any) -> Any:
        return np.round(array.astype(float), 4).tolist()

    data: dict[str, Any] = {
        "term_biases": {term: round(bias, 2) for term, bias in model.term_biases.items()},
        "stop_word_uses": model.stop_word_uses,
        "words": model.wording.vocabulary.words,
        "cue_steps": np.diff(model.wording.cues, prepend=0).tolist(),
        "cue_weights": rounded(model.wording.weights),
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

    cues, weights = np.cumsum(data["cue_steps"]), np.array(data["cue_weights"])
    return Ranker(
        **{name: network(data[name]) for name in _NETWORKS},
        term_biases=data["term_biases"],
        stop_word_uses=data["stop_word_uses"],
        wording=Wording(Phrases(data["words"]), cues, weights),
    )
