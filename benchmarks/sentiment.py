"""Balanced accuracy of `include=sentiment`: `python -m benchmarks.sentiment DATA_DIR`."""

from pathlib import Path

import numpy as np

from dev.arguments import data_folder
from dev.tables import print_table
from gistmill_engine.context import Source
from gistmill_engine.insights.sentiment import find_sentiment
from gistmill_engine.readers import read_text
from gistmill_engine.text.analysis import analyse
from training.sentiment import Review, reviews, split_reviews


def _is_right(review: Review) -> bool:
    analysis = analyse([read_text(Source("review", text=review.text))], "en")
    return (find_sentiment(analysis, []).label == "positive") == review.positive


def _row(name: str, examples: list[Review]) -> list[object]:
    sides = [
        np.array([_is_right(review) for review in examples if review.positive == side])
        for side in (True, False)
    ]
    recalls = [float(side.mean()) for side in sides]
    margin = 1.96 * np.sqrt(sum(side.var() / len(side) for side in sides)) / 2
    return [name, f"{len(examples):,}", *recalls, f"{np.mean(recalls):.3f} ± {margin:.3f}"]


def main(data: Path) -> None:
    print_table(
        ["Reviews", "Count", "Positive found", "Negative found", "Balanced accuracy"],
        [
            _row("Clothing and hotels, held out", split_reviews(data)[1]),
            _row("Amazon devices", reviews(data / "reviews/amazon.test.jsonl.gz")),
        ],
    )


if __name__ == "__main__":
    main(data_folder())
