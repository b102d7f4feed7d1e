"""The kinds of text that summaries are scored on, and how a summary is scored."""

from collections.abc import Sequence
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from nltk.stem.porter import PorterStemmer
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenize import tokenize

from gistmill_engine.context import Source
from gistmill_engine.readers import read_text
from gistmill_shared.schemas.documents import Document

# The length that each kind is summarized to.
LENGTHS: dict[str, dict[str, Any]] = {
    "news": {"sentences": 3},
    "papers": {"words": 120},
    "bills": {"words": 180},
    "meetings": {"words": 120},
    "multinews": {"words": 250},
    "product_reviews": {"words": 55},
    "earnings": {"words": 60},
    "threads": {"words": 150},
    "project_meetings": {"words": 350},
}
QUERY_WORDS = 70

# rouge-score's own stemmer, with each stem worked out once, which is many times faster.
_STEMMER = SimpleNamespace(stem=cache(PorterStemmer().stem))
_SCORER = RougeScorer(["rouge1", "rouge2"], tokenizer=SimpleNamespace(tokenize=list))


def texts_of(record: dict[str, Any]) -> list[str]:
    return [text for text in record.get("texts") or [record["text"]] if text.strip()]


def documents_of(record: dict[str, Any], titled: bool = False) -> list[Document]:
    title = record.get("title") if titled else None
    return [read_text(Source("text", text=text, title=title)) for text in texts_of(record)]


def stems(text: str) -> list[str]:
    return list(tokenize(text, _STEMMER))


def rouge(summary: Sequence[str], reference: Sequence[str]) -> tuple[float, float]:
    """ROUGE-1 and ROUGE-2 F1 of two lists of tokens, from 0 to 100."""
    words, pairs = _SCORER.score(reference, summary).values()
    return 100 * words.fmeasure, 100 * pairs.fmeasure


def mean_of(scores: Sequence[tuple[float, float]], interval: bool = False) -> str:
    """As "44.1 / 18.0". The interval is 95%, from the standard error."""
    table = np.array(scores)
    margins = 1.96 * table.std(axis=0, ddof=1) / np.sqrt(len(table))
    return " / ".join(
        f"{mean:.1f} ± {margin:.1f}" if interval else f"{mean:.1f}"
        for mean, margin in zip(table.mean(axis=0), margins, strict=True)
    )
