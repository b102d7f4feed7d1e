"""Training the ranker's parts, each on what the ones before it give."""

from dataclasses import replace

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.ranker import features
from gistmill_engine.finding.ranker.features import Features
from gistmill_engine.finding.ranker.model import Ranker
from gistmill_engine.finding.ranker.network import Network, table_of
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.finding.ranker.phrases import Cues, Phrases, Wording
from training.ranker.cases import Case
from training.ranker.examples import Example, weights_of
from training.ranker.fitting import Group, fit, listwise_slope, logistic_slope
from training.ranker.judging import fit_judge, fit_judge_wording, fit_kind
from training.ranker.lexicon import (
    choose_cues,
    count_stop_word_uses,
    cue_table,
    fit_term_biases,
    fit_wording,
)
from training.ranker.teacher import Embed

SEED = 42


def train(examples: list[Example], cases: list[Case], embed: Embed, steps: int = 3000) -> Ranker:
    others = [case.outline for case in cases if case.kind == "working"]
    vocabulary, cues = choose_cues(
        [each.outline for each in examples] + others,
        weights_of(examples) + [0.7 / len(others)] * len(others),
    )
    return with_judge(from_references(examples, vocabulary, cues, steps), cases, embed, steps)


def with_judge(model: Ranker, cases: list[Case], embed: Embed, steps: int) -> Ranker:
    def rank(outline: Outline) -> tuple[Scores, Features]:
        text, wording = features.of_text(outline), model.wording(outline)[0]
        of_terms, of_sentences = features.of_terms(outline), features.of_sentences(outline)
        return model.as_in_references(outline, of_terms | text, of_sentences | text, wording)

    wording = model.wording
    tables = [cue_table(wording.vocabulary, wording.cues, case.outline) for case in cases]
    learnt, unseen = fit_judge_wording(cases, tables, embed)
    weights = np.vstack([wording.weights[0], learnt, fit_kind(cases, tables)])
    boilerplate, point = fit_judge(cases, unseen, rank, steps, SEED)
    return replace(
        model, boilerplate=boilerplate, point=point, wording=replace(wording, weights=weights)
    )


def from_references(examples: list[Example], vocabulary: Phrases, cues: Cues, steps: int) -> Ranker:
    """All but the judge, whose networks are left empty."""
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
    tables = [cue_table(vocabulary, cues, each.outline) for each in examples]
    learnt, worded = fit_wording(examples, tables, weights, [own - own.mean() for own in errors])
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
    empty = replace(sentences, inputs=[], weights=[], biases=[])
    wording = Wording(vocabulary, cues, learnt[None])
    return Ranker(
        terms, sentences, english_terms, english_sentences, empty, empty, term_biases, wording, uses
    )


def _inputs(known: Features, english: bool) -> list[str]:
    return [name for name in known if english or not name.startswith("en_")]


def _softmax(merit: Scores) -> Scores:
    raised = np.exp(merit - merit.max())
    return np.asarray(raised / raised.sum(), dtype=np.float32)
