"""Every extractive method and extra: `python -m benchmarks.methods DATA_DIR [speed|quality]`."""

from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import gistmill
from benchmarks.measuring import cost, in_new_process, peak_mb
from benchmarks.texts import cut
from dev.arguments import run_parts
from dev.records import records
from dev.tables import print_table
from gistmill_shared.schemas.methods import QUOTING_METHODS, Method

_SIZES = (1_000, 10_000, 100_000, 1_000_000)
_KINDS = ("news", "papers", "bills", "meetings")


def _texts(data: Path) -> list[str]:
    """A text to warm up on, and one of each size. No article is used twice."""
    stories = records(data / "summaries/news.train.jsonl.gz")
    articles = (story["text"] for story in stories)
    return ["\n\n".join(next(cut(articles, size))) for size in (1_000, *_SIZES)]


def _growth(texts: list[str], options: dict[str, Any]) -> list[object]:
    _, *times = (cost(partial(gistmill.summarize, text, **options)).cpu_ms for text in texts)
    steepest = max(larger / smaller for smaller, larger in pairwise(times))
    return [*times, f"{steepest:.1f}x", peak_mb()]


def speed(data: Path) -> None:
    """CPU ms from text to Result. Each row has a fresh process, for its own peak memory."""
    runs: dict[str, dict[str, Any]] = {method: {"method": method} for method in QUOTING_METHODS}
    runs |= {f"auto with {extra}": {"include": [extra]} for extra in ("chapters", "sentiment")}
    texts = _texts(data)
    print_table(
        ["CPU ms", *(f"{size:,} words" for size in _SIZES), "Steepest step", "Peak MB"],
        [[name, *in_new_process(partial(_growth, texts, given))] for name, given in runs.items()],
    )


def quality(data: Path) -> None:
    # Here, so that the scorer's libraries are no part of the peak memory that `speed` reports.
    from benchmarks.kinds import LENGTHS, mean_of, rouge, stems

    def score(method: Method, kind: str) -> str:
        scores = []
        for row in records(data / f"summaries/{kind}.test.jsonl.gz"):
            options = {"title": row.get("title"), "method": method, **LENGTHS[kind]}
            summary = gistmill.summarize(row["text"], **options).summary
            scores.append(rouge(stems(summary), stems(row["summary"])))
        return mean_of(scores)

    classic = [method for method in QUOTING_METHODS if method != "auto"]
    print_table(
        ["ROUGE-1 / ROUGE-2", *_KINDS],
        [[method, *(score(method, kind) for kind in _KINDS)] for method in classic],
    )


if __name__ == "__main__":
    run_parts(speed, quality)
