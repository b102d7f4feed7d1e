"""Train the sentiment model: `python -m training.sentiment DATA_DIR`."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from dev.arguments import data_folder
from dev.records import records
from gistmill_engine.arrays import Scores
from gistmill_engine.insights.polarity import damping, features
from gistmill_engine.models import trained
from training.held_out import SEED, split
from training.logistic import fit, matrix, worth_keeping

_SOURCES = ("clothing", "hotels")
_MIN_TEXTS = 4
_PASSAGES_OF_A_DOCUMENT = 30
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
# Each written example stands for this many reviews: they alone cover products and support.
_WRITTEN_IMPORTANCE = 8.0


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


def split_reviews(data: Path) -> tuple[list[list[Review]], list[Review]]:
    """Each source's reviews to train on, and the rest.

    They are balanced within each source, so that a word such as "hotel" says nothing of the side.
    """
    chance = random.Random(SEED)
    training: list[list[Review]] = []
    held_out: list[Review] = []
    for source in _SOURCES:
        rated = reviews(data / f"reviews/{source}.jsonl.gz")
        sides = [[each for each in rated if each.positive == side] for side in (True, False)]
        halves = [split(chance.sample(side, min(map(len, sides)))) for side in sides]
        training.append([review for most, _ in halves for review in most])
        held_out += [review for _, rest in halves for review in rest]
    return training, held_out


def split_documents(data: Path) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """Working documents, which stand for text that neither praises nor complains."""
    listed = records(data / "work/corpus/documents.jsonl.gz")
    return split([record for record in listed if record.get("text")])


def train(sources: Sequence[Sequence[Review]], documents: Sequence[str]) -> dict[str, object]:
    chance = random.Random(SEED)
    written = [
        (features(line[2:]), line[0])
        for line in Path(__file__).with_name("opinions.txt").read_text().splitlines()
        if line[:1] in ("+", "-", "0")
    ]
    # Reviews are also cut short, since sentences and short messages are judged too.
    rated = [
        [
            (features(text), "+" if review.positive else "-")
            for review in source
            for text in (f"{review.title}. {review.text}", _opening(review, chance))
        ]
        for source in sources
    ]
    plain = [(features(text), "0") for each in documents for text in _passages(each, chance)]
    examples = [*written, *(example for source in rated for example in source), *plain]
    found, labels = [each for each, _ in examples], np.array([label for _, label in examples])
    importance = np.ones(len(examples))
    importance[: len(written)] = _WRITTEN_IMPORTANCE
    valences = _valences()
    counts = Counter(feature for each in found for feature in each)
    names = sorted(
        {feature for feature, count in counts.items() if count >= _MIN_TEXTS}
        | {feature for each, _ in written for feature in each}
        | {*valences, *(f"~{word}" for word in valences)}
    )
    table = (diags_array(list(map(damping, found))) @ matrix(found, names)).tocsr()
    lexicon = np.array([_valence_of(name, valences) for name in names])
    sided = labels != "0"
    side, _ = _weights(table[sided], labels[sided] == "+", importance[sided], lexicon, bias=0)
    # A word that one kind of review alone uses, such as "dress", is no sign of an opinion.
    uses = [matrix([each for each, _ in source], names).mean(axis=0) + 1e-4 for source in rated]
    general = np.sqrt(np.min(uses, axis=0) / np.max(uses, axis=0))
    opinion, bias = _weights(table @ diags_array(general), sided, importance, lexicon, bias=1)
    return {
        "side": worth_keeping(dict(zip(names, side, strict=True)), 0.1),
        "opinion": worth_keeping(dict(zip(names, opinion * general, strict=True)), 0.1),
        "opinion_bias": round(bias, 2),
    }


def _weights(
    table: csr_array, truths: Any, importance: Scores, lexicon: Scores, bias: float
) -> tuple[Scores, float]:
    """Each feature's own weight plus its share of the lexicon's, and the bias.

    Features are scaled by their Naive Bayes odds (Wang and Manning 2012).
    """
    yes, no = ((table > 0).T @ (importance * side) + 1 for side in (truths, ~truths))
    scale = np.sqrt(np.abs(np.log(yes / yes.sum() / (no / no.sum()))))
    shared = np.column_stack([table @ lexicon, np.full(len(truths), bias)])
    columns = hstack([table @ diags_array(scale), csr_array(shared)]).tocsr()
    weights = fit(columns, truths.astype(float), importance, penalty=0.15)
    return weights[: len(scale)] * scale + lexicon @ weights[len(scale) : -1], float(weights[-1])


def _valences() -> dict[str, float]:
    """VADER's ratings (Hutto and Gilbert 2014), which cover words that the reviews lack."""
    lines = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines)
    return {row[0]: float(row[1]) for row in rows if re.fullmatch("[a-z]{3,}", row[0])}


def _valence_of(feature: str, valences: dict[str, float]) -> list[float]:
    """How good and how bad a word is, and the same for a negated word."""
    plain, negated = valences.get(feature, 0), valences.get(feature[1:], 0) * (feature[0] == "~")
    return [max(plain, 0), min(plain, 0), max(negated, 0), min(negated, 0)]


def _opening(review: Review, chance: random.Random) -> str:
    if review.title and chance.random() < 0.5:
        return review.title
    return " ".join(_SENTENCE_END.split(review.text)[: chance.randint(1, 2)])


def _passages(text: str, chance: random.Random) -> Iterator[str]:
    sentences = _SENTENCE_END.split(text)
    for first in chance.choices(range(len(sentences)), k=_PASSAGES_OF_A_DOCUMENT):
        yield " ".join(sentences[first : first + chance.choice([1, 1, 1, 2, 4, 10])])[:2000]


if __name__ == "__main__":
    folder = data_folder()
    texts = [record["text"] for record in split_documents(folder)[0]]
    texts += [row["text"] for row in records(folder / "summaries/news.train.jsonl.gz")[:80]]
    trained.write(trained.shipped("sentiment"), train(split_reviews(folder)[0], texts))
