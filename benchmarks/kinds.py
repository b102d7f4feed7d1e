"""The kinds of text that summaries are scored on, and how a summary is scored."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from nltk.stem.porter import PorterStemmer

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
}
QUERY_WORDS = 70

_stem: Callable[[str], str] = cache(PorterStemmer().stem)


def texts_of(record: dict[str, Any]) -> list[str]:
    return [text for text in record.get("texts") or [record["text"]] if text.strip()]


def documents_of(record: dict[str, Any], titled: bool = False) -> list[Document]:
    title = record.get("title") if titled else None
    return [read_text(Source("text", text=text, title=title)) for text in texts_of(record)]


def stems(text: str) -> list[str]:
    """The tokens of rouge-score, with each stem worked out once, which is 20 times faster."""
    words = re.findall("[a-z0-9]+", text.lower())
    return [_stem(word) if len(word) > 3 else word for word in words]


def rouge(summary: Sequence[str], reference: Sequence[str]) -> tuple[float, float]:
    """ROUGE-1 and ROUGE-2 F1 of two lists of tokens, from 0 to 100."""
    words = Counter(summary) & Counter(reference)
    pairs = Counter(pairwise(summary)) & Counter(pairwise(reference))
    total = len(summary) + len(reference)
    return 200 * words.total() / max(total, 1), 200 * pairs.total() / max(total - 2, 1)


def mean_of(scores: Sequence[tuple[float, float]], interval: bool = False) -> str:
    """As "44.1 / 18.0". The interval is 95%, from the standard error."""
    table = np.array(scores)
    margins = 1.96 * table.std(axis=0, ddof=1) / np.sqrt(len(table))
    return " / ".join(
        f"{mean:.1f} ± {margin:.1f}" if interval else f"{mean:.1f}"
        for mean, margin in zip(table.mean(axis=0), margins, strict=True)
    )
