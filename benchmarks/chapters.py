"""Chapter boundaries beside NLTK's TextTiling: `python -m benchmarks.chapters DATA_DIR`.

Unrelated texts are joined without their headings. Every sentence is made a paragraph, so the
layout gives no boundary away. WindowDiff is an error rate: lower is better.
"""

import random
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from statistics import fmean

import stopwordsiso
from nltk.metrics.segmentation import windowdiff
from nltk.tokenize import TextTilingTokenizer

import gistmill
from dev.arguments import data_folder
from dev.records import records
from dev.tables import print_table
from gistmill_engine.context import Source
from gistmill_engine.readers import read_text
from gistmill_engine.text.analysis import Analysis, analyse

_SETS = {
    "News": ("summaries/news.test", "en"),
    "Bills": ("summaries/bills.test", "en"),
    "Spanish news": ("languages/es.test", "es"),
}
_TEXTS = 20

# From a text and its language to the offsets at which its parts start.
Cutter = Callable[[str, str], list[int]]


def _analyse(text: str, language: str) -> Analysis:
    return analyse([read_text(Source("text", text=text))], language)


def _gistmill(text: str, language: str) -> list[int]:
    result = gistmill.summarize(text, language=language, include=["chapters"])
    return [chapter.start for chapter in result.chapters or []]


def _texttiling(text: str, language: str, **windows: int) -> list[int]:
    tiles = TextTilingTokenizer(stopwords=stopwordsiso.stopwords(language), **windows).tokenize(
        text
    )
    # A tile starts at the break before its first paragraph.
    return [0, *(end + 2 for end in accumulate(map(len, tiles[:-1])))]


_CUTTERS: dict[str, Cutter] = {
    "Gistmill": _gistmill,
    "TextTiling": _texttiling,
    "TextTiling, w=100 and k=4": partial(_texttiling, w=100, k=4),
    "No cuts": lambda text, language: [0],
}


def _error(articles: list[list[str]], language: str, cutter: Cutter) -> float:
    paragraphs = [sentence for article in articles for sentence in article]
    starts = [0, *accumulate(len(paragraph) + 2 for paragraph in paragraphs)]
    found = {bisect_right(starts, cut) - 1 for cut in cutter("\n\n".join(paragraphs), language)}
    true = set(accumulate(map(len, articles)))
    marks = [
        "".join("01"[place in cuts] for place in range(1, len(paragraphs)))
        for cuts in (true, found)
    ]
    return float(windowdiff(*marks, round(len(paragraphs) / len(articles) / 2)))


def _row(name: str, file: Path, language: str) -> list[object]:
    articles = [
        [" ".join(sentence.split()) for sentence in _analyse(record["text"], language).texts]
        for record in records(file)
    ]
    chance = random.Random(42)
    joined = [chance.sample(articles, chance.randint(3, 8)) for _ in range(_TEXTS)]
    errors = [[_error(each, language, cutter) for each in joined] for cutter in _CUTTERS.values()]
    wins = sum(ours < min(others) for ours, *others in zip(*errors, strict=True))
    return [name, *(f"{fmean(each):.2f}" for each in errors), f"{wins} of {_TEXTS}"]


def main(data: Path) -> None:
    print_table(
        ["Joined from", *_CUTTERS, "Texts where Gistmill is best"],
        [_row(name, data / f"{file}.jsonl.gz", code) for name, (file, code) in _SETS.items()],
    )


if __name__ == "__main__":
    main(data_folder())
