"""Training the ranker's parts, each on what the ones before it give."""

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.ranker import features
from gistmill_engine.finding.ranker.features import Features
from gistmill_engine.finding.ranker.model import Ranker
from gistmill_engine.finding.ranker.network import Network, table_of
from training.ranker.examples import Example, weights_of
from training.ranker.fitting import Group, fit, listwise_slope, logistic_slope
from training.ranker.lexicon import count_stop_word_uses, fit_term_biases, fit_wording

SEED = 42


def train(examples: list[Example], steps: int = 1500) -> Ranker:
    weights = weights_of(examples)

    def fit_terms(known: list[Features], english: bool) -> tuple[Network, list[Scores]]:
        inputs = _inputs(known[0], english)
        groups = [
            Group(table_of(own, inputs, len(each.terms_used)), each.terms_used, weight)
            for each, own, weight in zip(examples, known, weights, strict=True)
        ]
        network = fit(inputs, groups, logistic_slope, hidden=(24, 12), steps=steps, seed=SEED)
        return network, [
            network(own, len(each.terms_used)) for each, own in zip(examples, known, strict=True)
        ]

    def fit_sentences(known: list[Features], english: bool) -> Network:
        inputs = _inputs(known[0], english)
        groups = [
            Group(table_of(own, inputs, len(each.merit)), _softmax(each.merit), weight)
            for each, own, weight in zip(examples, known, weights, strict=True)
        ]
        return fit(
            inputs, groups, listwise_slope, hidden=(64, 24), steps=steps, seed=SEED + english
        )

    def with_importance(log_odds: list[Scores]) -> list[Features]:
        return [
            each.of_sentences | features.of_importance(each.outline, odds)
            for each, odds in zip(examples, log_odds, strict=True)
        ]

    terms, log_odds = fit_terms([each.of_terms for each in examples], english=False)
    known = with_importance(log_odds)
    sentences = fit_sentences(known, english=False)

    errors = [
        each.merit - sentences(own, len(each.merit))
        for each, own in zip(examples, known, strict=True)
    ]
    wording, worded = fit_wording(examples, weights, [error - error.mean() for error in errors])
    known = [
        each.of_terms | features.of_term_wording(each.outline, own)
        for each, own in zip(examples, worded, strict=True)
    ]
    english_terms, log_odds = fit_terms(known, english=True)
    term_biases, biases = fit_term_biases(examples, log_odds)
    known = with_importance([odds + bias for odds, bias in zip(log_odds, biases, strict=True)])
    known = [own | features.of_wording(each) for own, each in zip(known, worded, strict=True)]
    english_sentences = fit_sentences(known, english=True)
    uses = count_stop_word_uses(examples, weights)
    return Ranker(terms, sentences, english_terms, english_sentences, term_biases, wording, uses)


def _inputs(known: Features, english: bool) -> list[str]:
    return [name for name in known if english or not name.startswith("en_")]


def _softmax(merit: Scores) -> Scores:
    raised = np.exp(merit - merit.max())
    return np.asarray(raised / raised.sum(), dtype=np.float32)
