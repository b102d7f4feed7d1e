"""Each stage is fitted on what the stages before it pass on, and declining on what all give."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from gistmill_engine.arrays import Flags, Scores
from gistmill_engine.context import Context
from gistmill_engine.finding.answering.finder import Finder, Ranking, ranked, stages_of
from gistmill_engine.finding.answering.retrieving import Signals
from gistmill_engine.text.analysis import analyse
from training.answers.examples import Asked, Example, marks_in, translations

_RANKING_PENALTY, _DECLINING_PENALTY = 2.0, 1.0
# Of the questions whose answer is found, the share that is not to be declined. With no judge,
# more must be, to let as few wrong answers through.
_ANSWERED = {"english": 0.9, "multilingual": 0.8, "words": 0.85}
# What a missed answer counts for. Often the sentence that was found is a fair answer too.
_MISSED = 0.3
# In characters. The multilingual models take twice as long, so they get only shorter texts.
_SHORTER = 16_000


class Trial(NamedTuple):
    finder: Finder
    asked: Asked
    # For each of the finder's passages.
    is_answer: Flags


def fit(kit: str, examples: Sequence[Example], context: Context) -> dict[str, dict[str, float]]:
    trials = [trial for example in examples for trial in _trials(kit, example, context)]
    weights: dict[str, dict[str, float]] = {}
    rankings: list[Ranking] = []
    for stage in stages_of(kit):
        seen = [
            own.finder.signals(own.asked.question, kit, before, stage)
            for own, before in zip_longest(trials, rankings)
        ]
        pairs = zip(trials, seen, strict=True)
        weights[stage] = fit_ranking([(own, trial.is_answer[rows]) for trial, (rows, own) in pairs])
        rankings = [ranked(rows, own, weights[stage]) for rows, own in seen]
    return weights | {"decline": fit_declining(kit, trials, rankings)}


def _trials(kit: str, example: Example, context: Context) -> list[Trial]:
    is_long, is_foreign = len(example.document.text) >= _SHORTER, example.kind == "foreign"
    if is_long if kit == "multilingual" else is_foreign:
        return []
    finder = Finder(analyse([example.document]), context)
    finder.load(kit)
    translated = translations() if kit == "multilingual" else {}
    held = [marks_in(text) for text in finder.passages.analysis.texts]
    return [
        Trial(
            finder,
            Asked(translated.get(question, question), marks),
            np.array([not marks.isdisjoint(own) for own in held]),
        )
        for question, marks in example.asked
    ]


def fit_ranking(questions: Sequence[tuple[Signals, Flags]]) -> dict[str, float]:
    """A softmax over each question's sentences, which is to put its weight on any answer."""
    lists = [(signals, hits) for signals, hits in questions if hits.any()]
    names = list(lists[0][0])
    table = np.array([np.concatenate([own[name] for own, _ in lists]) for name in names]).T
    is_answer = np.concatenate([hits for _, hits in lists])
    groups = np.repeat(np.arange(len(lists)), [len(hits) for _, hits in lists])

    def loss(weights: Scores) -> tuple[float, Scores]:
        odds = np.exp(table @ weights)
        total, right = np.bincount(groups, odds), np.bincount(groups, odds * is_answer)
        slope = table.T @ (odds / total[groups] - odds * is_answer / right[groups])
        penalty = _RANKING_PENALTY * weights
        return np.log(total / right).sum() + penalty @ weights, slope + 2 * penalty

    return _named(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x)


def fit_declining(
    kit: str, trials: Sequence[Trial], rankings: Sequence[Ranking]
) -> dict[str, float]:
    """Logistic regression for whether an answer is among the first three sentences."""
    pairs = list(zip(trials, rankings, strict=True))
    evidence = [own.finder.evidence(own.asked.question, kit, last) for own, last in pairs]
    names = list(evidence[0])
    table = np.array([[own[name] for name in names] for own in evidence])
    is_found = np.array([own.is_answer[last.rows[:3]].any() for own, last in pairs])
    counts = np.where([bool(own.asked.marks) for own in trials] & ~is_found, _MISSED, 1)
    is_bias = np.array(names) == "bias"

    def loss(weights: Scores) -> tuple[float, Scores]:
        logits, penalty = table @ weights, _DECLINING_PENALTY * weights * ~is_bias
        surprise = counts @ (np.logaddexp(0, logits) - is_found * logits)
        slope = table.T @ (counts * (expit(logits) - is_found))
        return surprise + penalty @ weights, slope + 2 * penalty

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    weights[is_bias] -= np.quantile(table[is_found] @ weights, 1 - _ANSWERED[kit])
    return _named(names, weights)


def _named(names: list[str], weights: Scores) -> dict[str, float]:
    return dict(zip(names, weights.round(3).tolist(), strict=True))
