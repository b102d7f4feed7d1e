"""Train the sentiment model: `python -m training.sentiment DATA_DIR`."""

import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from dev.arguments import data_folder
from dev.records import records
from gistmill_engine.insights.polarity import features
from gistmill_engine.models import trained
from training.bayes import SEED, log_odds, split

_SOURCES = ("clothing", "hotels")
_MIN_REVIEWS = 3


class Review(NamedTuple):
    title: str
    text: str
    positive: bool


def reviews(file: Path) -> list[Review]:
    """Over three stars is positive and under three negative."""
    return [
        Review(row.get("summary") or "", row["text"], row["rating"] > 3)
        for row in records(file)
        if row["rating"] != 3
    ]


def split_reviews(data: Path) -> tuple[list[Review], list[Review]]:
    """Balanced within each source, so that a word such as "hotel" says nothing about the side."""
    chance = random.Random(SEED)
    training: list[Review] = []
    held_out: list[Review] = []
    for source in _SOURCES:
        rated = reviews(data / f"reviews/{source}.jsonl.gz")
        sides = [[each for each in rated if each.positive == side] for side in (True, False)]
        for side in sides:
            most, rest = split(chance.sample(side, min(map(len, sides))))
            training += most
            held_out += rest
    return training, held_out


def train(examples: list[Review]) -> dict[str, float]:
    positive: Counter[str] = Counter()
    negative: Counter[str] = Counter()
    for review in examples:
        (positive if review.positive else negative).update(
            features(f"{review.title}. {review.text}")
        )
    known = [feature for feature, count in (positive + negative).items() if count >= _MIN_REVIEWS]
    return log_odds(positive, negative, known, smoothing=0.5)


if __name__ == "__main__":
    trained.write(trained.shipped("sentiment"), train(split_reviews(data_folder())[0]))
