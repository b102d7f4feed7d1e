"""Holding out a share of the examples, to score a model on."""

import random
from collections.abc import Sequence
from typing import TypeVar

SEED = 42

Example = TypeVar("Example")


def split(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """80% to train on and 20% to hold out."""
    shuffled = random.Random(SEED).sample(examples, len(examples))
    cut = len(shuffled) * 4 // 5
    return shuffled[:cut], shuffled[cut:]
