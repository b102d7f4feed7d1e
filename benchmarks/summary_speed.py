"""Text to result with the default options: `python -m benchmarks.summary_speed DATA_DIR`."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median

import gistmill
from benchmarks.measuring import cost
from benchmarks.peers import summa_summary, sumy_summary
from benchmarks.texts import cut
from dev.arguments import data_folder
from dev.records import records
from dev.tables import print_table

# Words, the set that they come from, and how many texts are timed.
_SIZES = ((650, "news", 100), (4300, "papers", 20), (35_000, "papers", 3))
_COLD_START = "import sys, gistmill; gistmill.summarize(sys.stdin.read())"


def texts_of_size(data: Path, kind: str, words: int) -> Iterator[str]:
    texts = records(data / f"summaries/{kind}.train.jsonl.gz")
    return map("\n".join, cut((line for row in texts for line in row["text"].splitlines()), words))


def median_ms(summarize: Callable[[str], object], texts: list[str]) -> float:
    """Each text is new to the summarizer. The first only warms it up."""
    summarize(texts[0][:30_000])
    return median(cost(partial(summarize, text)).cpu_ms for text in texts[1:])


def main(data: Path) -> None:
    peers: dict[str, Callable[[str], object]] = {
        "summa": summa_summary,
        "sumy Luhn": sumy_summary,
        "sumy SumBasic": partial(sumy_summary, method="sumbasic"),
    }
    rows = []
    for words, kind, count in _SIZES:
        texts = list(islice(texts_of_size(data, kind, words), count + 1))
        ours = median_ms(gistmill.summarize, texts)
        # At the largest size the slower peers take many seconds a text.
        theirs = [
            median_ms(peer, texts[: 2 if words > 10_000 else None]) for peer in peers.values()
        ]
        rows.append([f"{words:,}", ours, *theirs, f"{min(theirs) / ours:.1f}x"])
    print_table(["Words", "Gistmill, CPU ms", *peers, "Against the fastest"], rows)

    article = next(texts_of_size(data, "news", 650)).encode()
    start = partial(subprocess.run, [sys.executable, "-c", _COLD_START], input=article, check=True)
    print_table(
        ["A new process, one article", "ms"],
        [["Wall time", median(cost(start).wall_ms for _ in range(5))]],
    )


if __name__ == "__main__":
    main(data_folder())
