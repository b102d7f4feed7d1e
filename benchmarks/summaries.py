"""ROUGE on the test sets: `python -m benchmarks.summaries DATA_DIR [--peers]`.

`--peers` adds the methods of sumy, which take many minutes on the meetings.
"""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import regex

import gistmill
from benchmarks.kinds import LENGTHS, QUERY_WORDS, mean_of, rouge, stems, texts_of
from benchmarks.peers import SUMY_METHODS, sumy_summary
from dev.arguments import data_parser
from dev.records import records
from dev.tables import print_table
from gistmill_engine.context import Source
from gistmill_engine.finding.answering.words import bm25
from gistmill_engine.finding.selection import select
from gistmill_engine.readers import read_text
from gistmill_engine.text.analysis import analyse
from gistmill_shared.schemas.options import Options

# XL-Sum's references are one sentence; the German and Marathi ones are long.
_LANGUAGE_SENTENCES = {"ar": 2, "de": 10, "es": 2, "ja": 2, "mr": 5, "zh": 2}
_ANY_SCRIPT = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\w--\p{Han}--\p{Hiragana}--\p{Katakana}]+", regex.V1
)

Summarizer = Callable[..., str]


def ours(texts: Sequence[str], **options: Any) -> str:
    return gistmill.summarize(list(texts), **options).summary


def sumy(method: str, texts: Sequence[str], sentences: int = 0, words: int = 0) -> str:
    def within_words(ranked: Sequence[Any]) -> list[Any]:
        chosen, room = [], words
        for each in ranked:
            if (length := len(str(each.sentence).split())) <= room:
                chosen.append(each)
                room -= length
        return chosen

    text = "\n".join(texts).replace("\n", "\n\n")
    return sumy_summary(text, method, sentences or within_words)


def score_kinds(data: Path, summarizers: dict[str, Summarizer]) -> None:
    def row(kind: str) -> list[object]:
        tests = records(data / f"summaries/{kind}.test.jsonl.gz")
        cells: list[object] = [kind, len(tests)]
        for name, summarize in summarizers.items():
            summaries = [summarize(texts_of(test), **LENGTHS[kind]) for test in tests]
            references = [test["summary"] for test in tests]
            scores = list(map(rouge, map(stems, summaries), map(stems, references)))
            cells.append(mean_of(scores, interval=name == "auto"))
        return cells

    print_table(["Set", "Texts", *summarizers], map(row, LENGTHS))


def score_queries(data: Path) -> None:
    scores: dict[str, list[tuple[float, float]]] = {"`query`": [], "no query": [], "BM25": []}
    for meeting in records(data / "summaries/meetings.test.jsonl.gz"):
        text = meeting["text"]
        analysis = analyse([read_text(Source("text", text=text))])
        unfocused = ours([text], words=QUERY_WORDS)
        for asked in meeting["queries"]:
            matches = bm25(analysis, analysis.columns_of(asked["query"]))
            rows = select(analysis, matches, Options(method="tfidf", words=QUERY_WORDS))
            summaries = (
                ours([text], words=QUERY_WORDS, query=asked["query"]),
                unfocused,
                " ".join(analysis.texts[row] for row in rows),
            )
            for own, summary in zip(scores.values(), summaries, strict=True):
                own.append(rouge(stems(summary), stems(asked["answer"])))
    cells = [mean_of(own, interval=True) for own in scores.values()]
    print_table(["Queries", *scores], [[len(scores["BM25"]), *cells]])


def score_languages(data: Path) -> None:
    def tokens(text: str) -> list[str]:
        return _ANY_SCRIPT.findall(text.lower())

    rows: list[list[object]] = []
    means = []
    for language, sentences in _LANGUAGE_SENTENCES.items():
        tests = records(data / f"languages/{language}.test.jsonl.gz")
        scores = [
            [
                rouge(
                    tokens(ours([test["text"]], sentences=sentences, method=method)),
                    tokens(test["summary"]),
                )
                for test in tests
            ]
            for method in ("auto", "lead")
        ]
        means.append(np.mean(scores, axis=1))
        rows.append([language, len(tests), sentences, *map(mean_of, scores)])
    rows.append(
        ["mean", None, None, *(f"{one:.1f} / {two:.1f}" for one, two in np.mean(means, axis=0))]
    )
    print_table(["Language", "Texts", "Sentences", "auto", "lead"], rows)


def main() -> None:
    parser = data_parser()
    parser.add_argument("--peers", action="store_true")
    asked = parser.parse_args()
    summarizers: dict[str, Summarizer] = {"auto": ours, "lead": partial(ours, method="lead")}
    if asked.peers:
        summarizers |= {f"sumy {method}": partial(sumy, method) for method in SUMY_METHODS}
    score_kinds(asked.data, summarizers)
    score_queries(asked.data)
    score_languages(asked.data)


if __name__ == "__main__":
    main()
