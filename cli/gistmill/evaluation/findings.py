"""What the trials show: means with confidence intervals, and which method did best."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from gistmill.evaluation.metrics import METRICS
from gistmill.evaluation.trials import Confusion, Trial
from gistmill_shared.schemas.options import LENGTHS

_RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """A mean and its 95% confidence interval."""

    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:.1f} ({self.low:.1f}-{self.high:.1f})"


class Standing(NamedTuple):
    method: str
    documents: int
    metrics: dict[str, Estimate]
    milliseconds: float
    confusion: Confusion


class Findings(NamedTuple):
    """`standings` has the best method first."""

    scope: str
    standings: list[Standing]
    notes: list[str]


def estimate(values: Sequence[float]) -> Estimate:
    """By the percentile bootstrap, seeded."""
    chance, sample = np.random.default_rng(42), np.array(values)
    means = [chance.choice(sample, len(sample)).mean() for _ in range(_RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5]).tolist()
    return Estimate(fmean(values), low, high)


def merits(trial: Trial) -> dict[int, float]:
    """What methods are ranked by, for each row: the mean of the three ROUGE scores."""
    return {attempt.example.row: fmean(attempt.metrics[:3]) for attempt in trial.attempts}


def rank(trials: Sequence[Trial]) -> list[Trial]:
    """A refused document counts as zero, so that a method cannot win on the few it accepts."""
    scored = [trial for trial in trials if trial.attempts]
    return sorted(scored, key=lambda trial: -sum(merits(trial).values()))


def conclude(trials: Sequence[Trial], name: str, incomplete: int) -> Findings:
    ranked = rank(trials)
    documents = len(trials[0].attempts) + len(trials[0].refusals)
    given = trials[0].options.model_dump(include=set(LENGTHS), exclude_none=True)
    length = "".join(f"{key}={value:g}" for key, value in given.items()) or "the default length"
    notes = [_verdict(ranked)] if len(ranked) > 1 else []
    notes += [
        f"{trial.options.method} refused {len(trial.refusals):,} of {documents:,}: "
        f"{trial.refusals[0].message}"
        for trial in trials
        if trial.refusals
    ]
    if incomplete:
        notes.append(f"Rows left out for having no text or no summary: {incomplete:,}.")
    scope = f"{name}: {documents:,} document{'s' * (documents != 1)}, summarized at {length}."
    return Findings(scope, [_standing(trial) for trial in ranked], notes)


def _standing(trial: Trial) -> Standing:
    columns = zip(*(attempt.metrics for attempt in trial.attempts), strict=True)
    cells = zip(*(attempt.confusion for attempt in trial.attempts), strict=True)
    return Standing(
        trial.options.method,
        len(trial.attempts),
        dict(zip(METRICS, map(estimate, columns), strict=True)),
        fmean(attempt.milliseconds for attempt in trial.attempts),
        Confusion(*map(sum, cells)),
    )


def _verdict(ranked: Sequence[Trial]) -> str:
    """Compared document by document, which tells methods apart where their intervals overlap."""
    best = merits(ranked[0])

    def is_close(rival: dict[int, float]) -> bool:
        margins = [merit - rival.get(row, 0) for row, merit in best.items()]
        return len(margins) < 2 or estimate(margins).low <= 0

    close = ", ".join(trial.options.method for trial in ranked[1:] if is_close(merits(trial)))
    margin = f"too close to call against {close}" if close else "ahead of the rest beyond chance"
    return f"Best by mean ROUGE: {ranked[0].options.method}, {margin}."
