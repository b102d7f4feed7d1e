"""What the Naive Bayes models share: the held-out split and the fit."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

SEED = 42

Example = TypeVar("Example")


def split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """80% to train on and 20% to hold out."""
    shuffled = random.Random(SEED).sample(examples, len(examples))
    cut = len(shuffled) * 4 // 5
    return shuffled[:cut], shuffled[cut:]


def log_odds(
    yes: Mapping[str, float], no: Mapping[str, float], features: Sequence[str], smoothing: float
) -> dict[str, float]:
    """Multinomial Naive Bayes: log likelihood ratios, from the feature totals of each class."""

    def log_likelihoods(totals: Mapping[str, float]) -> list[float]:
        smoothed = [totals.get(feature, 0) + smoothing for feature in features]
        whole = math.fsum(smoothed)
        return [math.log(total / whole) for total in smoothed]

    pairs = zip(features, log_likelihoods(yes), log_likelihoods(no), strict=True)
    return {feature: round(in_yes - in_no, 2) for feature, in_yes, in_no in pairs}
