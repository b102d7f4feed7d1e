"""Training texts, each with its features and what its reference summary makes of them."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.kinds import documents_of, stems
from dev.records import records
from gistmill_engine.arrays import Flags, Scores
from gistmill_engine.finding.ranker import features
from gistmill_engine.finding.ranker.features import Features
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text.analysis import analyse
from gistmill_engine.text.tokens import terms_of
from gistmill_shared.schemas.documents import Cue, Document

_FILES = {
    "news": "news",
    "news_titled": "news",
    "papers": "papers",
    "bills": "bills",
    "meetings": "meetings",
    "earnings": "earnings",
}
# Each kind's share of the training, whatever its number of texts.
_SHARES = {"news": 0.42, "papers": 0.22, "bills": 0.14, "meetings": 0.22, "earnings": 0.1}
_FEWEST_SENTENCES = 5
# Overlap is counted per word, as if each sentence had this many more: fewer favours fragments.
_PADDING = 8
_PAIR_WORTH = 1.5


@dataclass(frozen=True)
class Example:
    kind: str
    outlet: str | None
    # Copies of one record share it, and so are never on both sides of a split.
    number: int
    # A copy with its headings or speakers removed, as text often arrives.
    stripped: bool
    outline: Outline
    of_terms: Features
    of_sentences: Features
    summary: str
    reference: list[str]
    terms_used: Flags
    # Each sentence's overlap with the reference, in standard deviations from the text's mean.
    merit: Scores


def load_examples(data: Path) -> list[Example]:
    examples = []
    for file, kind in _FILES.items():
        for number, record in enumerate(records(data / f"summaries/{file}.train.jsonl.gz")):
            if not record["text"].strip():
                continue
            # A title is often not given, so half are withheld.
            [document] = documents_of(record, titled=number % 2 == 1)
            examples.append(_example(kind, number, record, document, stripped=False))
            if kind not in ("news", "earnings") and number % 5 < 2:
                bare = _strip(document, timed=kind == "meetings" and number % 5 == 0)
                examples.append(_example(kind, number, record, bare, stripped=True))
    return [each for each in examples if len(each.merit) >= _FEWEST_SENTENCES and each.reference]


def weights_of(examples: list[Example]) -> list[float]:
    # One outlet has nine tenths of the news, and its style should not stand for all news.
    votes = [2.5 if each.outlet == "dailymail" else 1.0 for each in examples]
    totals = dict.fromkeys(_SHARES, 0.0)
    for each, vote in zip(examples, votes, strict=True):
        totals[each.kind] += vote
    return [
        _SHARES[each.kind] * vote / totals[each.kind]
        for each, vote in zip(examples, votes, strict=True)
    ]


def _strip(document: Document, timed: bool) -> Document:
    """A recording's transcript has no speakers, and only its times show that it is speech."""
    blocks = [
        block._replace(kind="paragraph", speaker=None)
        for block in document.blocks
        if block.kind in ("paragraph", "item")
    ]
    cues = [Cue(0, len(document.text), 0, 1)] if timed else []
    return document.model_copy(update={"blocks": blocks, "cues": cues})


def _example(
    kind: str, number: int, record: dict[str, Any], document: Document, stripped: bool
) -> Example:
    analysis = analyse([document], "en")
    outline, reference = Outline(analysis), stems(record["summary"])
    used = {*reference, *stems(" ".join(terms_of(record["summary"], "en")))}
    text = features.of_text(outline)
    return Example(
        kind,
        record.get("outlet"),
        number,
        stripped,
        outline,
        features.of_terms(outline) | text,
        features.of_sentences(outline) | text,
        record["summary"],
        reference,
        np.array([used.issuperset(stems(term) or [term]) for term in analysis.terms]),
        _merit(analysis.texts, reference),
    )


def _merit(sentences: list[str], reference: list[str]) -> Scores:
    words, pairs = Counter(reference), Counter(pairwise(reference))

    def overlap(said: list[str]) -> float:
        shared = (Counter(said) & words).total()
        shared_pairs = (Counter(pairwise(said)) & pairs).total()
        return (shared + _PAIR_WORTH * shared_pairs) / (len(said) + _PADDING)

    return features.standard(np.array([overlap(stems(sentence)) for sentence in sentences]))
