"""Training the ranker's parts, each on what the ones before it give."""

from dataclasses import replace

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.ranker import features
from gistmill_engine.finding.ranker.features import Features
from gistmill_engine.finding.ranker.model import Ranker
from gistmill_engine.finding.ranker.network import Network, table_of
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.finding.ranker.phrases import WordingModel
from training.ranker.cases import Case
from training.ranker.examples import Example, weights_of
from training.ranker.fitting import Group, fit, listwise_slope, logistic_slope
from training.ranker.judging import fit_judge, fit_judge_wording, fit_kind
from training.ranker.lexicon import (
    choose_cues,
    cue_table,
    fit_stop_word_rates,
    fit_term_biases,
    fit_wording,
)
from training.ranker.teacher import Embed

SEED = 42
STEPS = 3000


def train(examples: list[Example], cases: list[Case], embed: Embed, steps: int = STEPS) -> Ranker:
    model = for_english(*for_any_language(examples, steps), examples, cases, steps)
    return with_judge(model, cases, embed, steps)


def for_any_language(examples: list[Example], steps: int) -> tuple[Network, Network]:
    """The networks for terms and for sentences that are told nothing of English."""
    # An earnings call's summary is all figures, and only its words tell it from other texts.
    examples = [each for each in examples if each.kind != "earnings"]
    known = [each.of_terms for each in examples]
    terms = _fit_terms(examples, known, steps, english=False)
    known = _with_importance(examples, _log_odds(terms, examples, known))
    return terms, _fit_sentences(examples, known, steps, english=False)


def for_english(
    terms: Network, sentences: Network, examples: list[Example], cases: list[Case], steps: int
) -> Ranker:
    """All but the judge, whose networks are left empty."""
    weights = weights_of(examples)
    others = [case.outline for case in cases if case.kind == "working"]
    vocabulary, cues = choose_cues(
        [each.outline for each in examples] + others, weights + [0.7 / len(others)] * len(others)
    )
    known = _with_importance(examples, _log_odds(terms, examples, [e.of_terms for e in examples]))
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
    english_terms = _fit_terms(examples, known, steps, english=True)
    log_odds = _log_odds(english_terms, examples, known)
    term_biases, biases = fit_term_biases(examples, log_odds)
    known = _with_importance(examples, list(map(np.add, log_odds, biases)))
    known = [own | features.of_wording(each) for own, each in zip(known, worded, strict=True)]
    english_sentences = _fit_sentences(examples, known, steps, english=True)
    rates = fit_stop_word_rates(examples, weights)
    empty = replace(sentences, inputs=[], weights=[], biases=[])
    wording = WordingModel(vocabulary, cues, learnt[None])
    networks = terms, sentences, english_terms, english_sentences, empty, empty, empty
    return Ranker(*networks, term_biases, wording, rates)


def with_judge(model: Ranker, cases: list[Case], embed: Embed, steps: int) -> Ranker:
    def rank(outline: Outline) -> tuple[Scores, Features]:
        text, wording = features.of_text(outline), model.wording(outline)[0]
        of_terms, of_sentences = features.of_terms(outline), features.of_sentences(outline)
        ranks, _, known = model.as_in_references(
            outline, of_terms | text, of_sentences | text, wording
        )
        return ranks, known

    wording = model.wording
    tables = [cue_table(wording.vocabulary, wording.cues, case.outline) for case in cases]
    learnt, unseen = fit_judge_wording(cases, tables, embed)
    weights = np.vstack([wording.weights[0], learnt, fit_kind(cases, tables)])
    boilerplate, unfit, point = fit_judge(cases, unseen, rank, steps, SEED)
    wording = replace(wording, weights=weights)
    return replace(model, boilerplate=boilerplate, unfit=unfit, point=point, wording=wording)


def _fit_terms(
    examples: list[Example], known: list[Features], steps: int, english: bool
) -> Network:
    inputs = _inputs(known[0], english)
    groups = [
        Group(table_of(own, inputs, len(each.terms_used)), each.terms_used, weight)
        for each, own, weight in zip(examples, known, weights_of(examples), strict=True)
    ]
    return fit(inputs, groups, logistic_slope, hidden=(24, 12), steps=steps, seed=SEED)


def _fit_sentences(
    examples: list[Example], known: list[Features], steps: int, english: bool
) -> Network:
    inputs = _inputs(known[0], english)
    groups = [
        Group(table_of(own, inputs, len(each.merit)), _softmax(each.merit), weight)
        for each, own, weight in zip(examples, known, weights_of(examples), strict=True)
    ]
    return fit(inputs, groups, listwise_slope, hidden=(64, 24), steps=steps, seed=SEED + english)


def _log_odds(terms: Network, examples: list[Example], known: list[Features]) -> list[Scores]:
    return [terms(own, len(each.terms_used)) for each, own in zip(examples, known, strict=True)]


def _with_importance(examples: list[Example], log_odds: list[Scores]) -> list[Features]:
    return [
        each.of_sentences | features.of_importance(each.outline, odds)
        for each, odds in zip(examples, log_odds, strict=True)
    ]


def _inputs(known: Features, english: bool) -> list[str]:
    return [name for name in known if english or not name.startswith("en_")]


def _softmax(merit: Scores) -> Scores:
    raised = np.exp(merit - merit.max())
    return np.asarray(raised / raised.sum(), dtype=np.float32)
