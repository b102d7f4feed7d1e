"""How true `include=sentiment` is: `python -m benchmarks.sentiment DATA_DIR`."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dev.arguments import run_parts
from dev.records import records
from dev.tables import print_table
from gistmill_engine.context import Source
from gistmill_engine.insights.sentiment import find_sentiment
from gistmill_engine.readers import read_text
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.text.analysis import analyse
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.results import Sentiment
from training.sentiment import Review, reviews, split_documents, split_reviews

_FILES = 100


def accuracy(data: Path) -> None:
    """By the side of 0.5 that `score` is on."""
    print_table(
        ["Reviews", "Count", "Positive found", "Negative found", "Balanced accuracy", "Neutral"],
        [
            _accuracy("Clothing and hotels, held out", split_reviews(data)[1]),
            _accuracy("Amazon devices", reviews(data / "reviews/amazon.test.jsonl.gz")),
        ],
    )


def complaints(data: Path) -> None:
    """What is quoted from files of 50 Amazon reviews."""
    rows = records(data / "reviews/amazon.test.jsonl.gz")
    happy = [row["text"] for row in rows if row["rating"] == 5]
    unhappy = [row["text"] for row in rows if row["rating"] < 3]
    print_table(
        ["Unhappy reviews in 50", "Complaints quoted", "From an unhappy review"],
        [quoted(happy, unhappy, count) for count in (3, 0)],
    )


def documents(data: Path) -> None:
    """Working documents that the model was not trained on."""
    found = [_of_text(record["text"]) for record in split_documents(data)[1]]
    neutral = np.mean([each.label == "neutral" for each in found])
    quotes = np.mean([len(each.most_negative) for each in found])
    print_table(["Documents", "Neutral", "Complaints quoted"], [[len(found), neutral, quotes]])


def quoted(happy: Sequence[str], unhappy: Sequence[str], count: int) -> list[object]:
    chance, real = random.Random(0), []
    for _ in range(_FILES):
        builder = DocumentBuilder()
        complaining = chance.sample(unhappy, count)
        for text in chance.sample([*complaining, *chance.sample(happy, 50 - count)], 50):
            builder.add(text)
        quotes = _of(builder.build(name="reviews", format="csv", read_by="table")).most_negative
        real += [any(own.line in " ".join(text.split()) for text in complaining) for own in quotes]
    return [count, len(real) / _FILES, sum(real) / max(len(real), 1)]


def _of(document: Document) -> Sentiment:
    return find_sentiment(analyse([document], "en"), [])


def _of_text(text: str) -> Sentiment:
    return _of(read_text(Source("text", text=text)))


def _accuracy(name: str, examples: list[Review]) -> list[object]:
    found = [_of_text(review.text) for review in examples]
    truths = np.array([review.positive for review in examples])
    right = np.array([each.score >= 0.5 for each in found]) == truths
    sides = [right[truths], right[~truths]]
    recalls = [float(side.mean()) for side in sides]
    margin = 1.96 * np.sqrt(sum(side.var() / len(side) for side in sides)) / 2
    neutral = float(np.mean([each.label == "neutral" for each in found]))
    balanced = f"{np.mean(recalls):.3f} ± {margin:.3f}"
    return [name, f"{len(examples):,}", *recalls, balanced, neutral]


if __name__ == "__main__":
    run_parts(accuracy, complaints, documents)
