"""Each stage is fitted on what the stages before it pass on, and declining on what all give."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from gistmill_engine.arrays import Flags, Scores
from gistmill_engine.context import Context
from gistmill_engine.finding.answering.finder import MODELS, Finder, Ranking
from gistmill_engine.text.analysis import analyse
from training.answers.examples import Asked, Example, translations

_STAGES = ("retrieve", "rerank", "read")
_RANKING_PENALTY, _DECLINING_PENALTY = 2.0, 1.0
# Of the questions whose answer is found, the share that is not to be declined.
_ANSWERED = 0.87
# What a missed answer counts for. Often the sentence that was found is a fair answer too.
_MISSED = 0.3
# The reranker's least weight in declining, which does better on documents left out of a fit.
_RERANKER_TRUST = 0.4
# In characters. The multilingual models take twice as long, so they get only shorter texts.
_SHORTER = 16_000


class Trial(NamedTuple):
    finder: Finder
    asked: Asked
    rankings: list[Ranking]

    def hits(self) -> Flags:
        texts = map(self.finder.passages.text, self.rankings[-1].rows.tolist())
        return np.array(list(map(self.asked.is_answered_by, texts)))


def fit(kit: str, examples: Sequence[Example], context: Context) -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = {}
    if kit == "multilingual":
        examples = [own for own in examples if len(own.document.text) < _SHORTER]
    finders = [Finder(analyse([own.document]), context, {kit: weights}) for own in examples]
    translated = translations() if kit == "multilingual" else {}

    def trials(stages: int) -> Iterator[Trial]:
        for finder, example in zip(finders, examples, strict=True):
            finder.load(kit)
            for question, marks in example.asked:
                asked = Asked(translated.get(question, question), marks)
                yield Trial(
                    finder, asked, list(islice(finder.rankings(asked.question, kit), stages))
                )

    stages = _STAGES[: max(len(MODELS[kit]), 1)]
    for count, stage in enumerate(stages, 1):
        weights[stage] = fit_ranking(list(trials(count)))
    weights["decline"] = fit_declining(kit, list(trials(len(stages))))
    return weights


def fit_ranking(trials: Sequence[Trial]) -> dict[str, float]:
    """A softmax over each question's sentences, which is to put its weight on any answer."""
    lists = [(own.rankings[-1].signals, hits) for own in trials if (hits := own.hits()).any()]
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


def fit_declining(kit: str, trials: Sequence[Trial]) -> dict[str, float]:
    """Logistic regression for whether an answer is among the first three sentences."""
    evidence = [own.finder.evidence(own.asked.question, kit, own.rankings[-1]) for own in trials]
    names = list(evidence[0])
    table = np.array([[own[name] for name in names] for own in evidence])
    is_found = np.array([own.hits()[:3].any() for own in trials])
    counts = np.where([bool(own.asked.marks) for own in trials] & ~is_found, _MISSED, 1)
    is_bias = np.array(names) == "bias"

    def loss(weights: Scores) -> tuple[float, Scores]:
        logits, penalty = table @ weights, _DECLINING_PENALTY * weights * ~is_bias
        surprise = counts @ (np.logaddexp(0, logits) - is_found * logits)
        slope = table.T @ (counts * (expit(logits) - is_found))
        return surprise + penalty @ weights, slope + 2 * penalty

    bounds = [(_RERANKER_TRUST if name == "reranker" else None, None) for name in names]
    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds).x
    weights[is_bias] -= np.quantile(table[is_found] @ weights, 1 - _ANSWERED)
    return _named(names, weights)


def _named(names: list[str], weights: Scores) -> dict[str, float]:
    return dict(zip(names, weights.round(3).tolist(), strict=True))
