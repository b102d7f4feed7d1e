"""Every extractive method and extra: `python -m benchmarks.methods DATA_DIR [speed|quality]`."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Any

import gistmill
from benchmarks.measuring import cost, print_table
from dev.records import records
from gistmill_engine.methods import METHODS
from gistmill_shared.schemas.options import Method

_SIZES = (1_000, 10_000, 100_000, 1_000_000)
_LENGTHS: dict[str, dict[str, Any]] = {
    "news": {"sentences": 3},
    "papers": {"words": 120},
    "bills": {"words": 180},
    "meetings": {"words": 120},
}


def _texts(data: Path) -> list[str]:
    """A text to warm up on, and one of each size. No article is used twice."""
    articles = iter(row["text"] for row in records(data / "summaries/news.train.jsonl.gz"))
    texts = []
    for size in (1_000, *_SIZES):
        parts, missing = [], size
        while missing:
            words = next(articles).split()[:missing]
            parts.append(" ".join(words))
            missing -= len(words)
        texts.append("\n\n".join(parts))
    return texts


def _growth(texts: list[str], options: dict[str, Any]) -> list[object]:
    _, *times = (cost(partial(gistmill.summarize, text, **options)).cpu_ms for text in texts)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    steepest = max(larger / smaller for smaller, larger in pairwise(times))
    return [*times, f"{steepest:.1f}x", megabytes]


def speed(data: Path) -> None:
    """CPU ms from text to Result. Each row has a fresh process, for its own peak memory."""
    runs: dict[str, dict[str, Any]] = {method: {"method": method} for method in METHODS}
    runs |= {f"auto with {extra}": {"include": [extra]} for extra in ("chapters", "sentiment")}
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        rows = pool.map(partial(_growth, _texts(data)), runs.values())
        print_table(
            ["CPU ms", *(f"{size:,} words" for size in _SIZES), "Steepest step", "Peak MB"],
            [[name, *row] for name, row in zip(runs, rows, strict=True)],
        )


def quality(data: Path) -> None:
    from gistmill.evaluation.metrics import measure

    def rouge(method: Method, kind: str) -> str:
        scores = [
            measure(
                gistmill.summarize(
                    row["text"], title=row.get("title"), method=method, **_LENGTHS[kind]
                ).summary,
                [row["summary"]],
                "en",
            )
            for row in records(data / f"summaries/{kind}.test.jsonl.gz")
        ]
        return " / ".join(f"{fmean(each[order] for each in scores):.1f}" for order in (0, 1))

    classic = [method for method in METHODS if method != "auto"]
    print_table(
        ["ROUGE-1 / ROUGE-2", *_LENGTHS],
        [[method, *(rouge(method, kind) for kind in _LENGTHS)] for method in classic],
    )


if __name__ == "__main__":
    for part in sys.argv[2:] or ["speed", "quality"]:
        {"speed": speed, "quality": quality}[part](Path(sys.argv[1]))
