"""Rewritten summaries: ROUGE on news, `hybrid` on long texts, and speed beside transformers.

    python -m benchmarks.rewriting DATA_DIR news|long|speed [--articles N] [--peer FOLDER]

`speed` makes a throwaway environment with PyTorch and transformers, unless `--peer` names one.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rouge_score.rouge_scorer import RougeScorer

from benchmarks.measuring import cost, peak_mb
from benchmarks.peers import install_transformers
from dev.arguments import data_parser
from dev.records import records
from dev.tables import print_table
from gistmill_engine import pipeline
from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_text
from gistmill_engine.text.analysis import analyse
from gistmill_engine.writing.seq2seq.model import load_model
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Result

Record = dict[str, Any]

ROUGES = ["ROUGE-1", "ROUGE-2", "ROUGE-L"]
_SCORER = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
_CONTEXT = Context(EngineSettings(threads=1), Path())


def summarize(text: str, **options: Any) -> Result:
    return pipeline.run([Source("text", text=text)], Options(**options), _CONTEXT).result


def rouge(rows: Sequence[Record], summaries: Sequence[str]) -> NDArray[np.float64]:
    pairs = zip(rows, summaries, strict=True)
    found = [_SCORER.score(row["summary"], summary).values() for row, summary in pairs]
    return np.array([[100 * score.fmeasure for score in scores] for scores in found])


def truncated(text: str) -> str:
    """The opening sentences that fit the model's window."""
    analysis, model = analyse([read_text(Source("text", text=text))]), load_model(_CONTEXT)
    sizes = accumulate(len(model.tokens(sentence)) for sentence in analysis.texts)
    return text[: analysis.ends[sum(size <= model.room for size in sizes) - 1]]


def news(folder: Path, count: int) -> None:
    rows = records(folder / "news.test.jsonl.gz")[:count]
    results = {
        method: [summarize(row["text"], method=method, sentences=3) for row in rows]
        for method in ("abstractive", "auto", "lead")
    }
    print_table(
        [f"{count} stories, 3 sentences", *ROUGES],
        (
            [method, *rouge(rows, [result.summary for result in own]).mean(axis=0)]
            for method, own in results.items()
        ),
    )
    written = [sentence for result in results["abstractive"] for sentence in result.generated or []]
    caught = Counter(sentence.replaced.code for sentence in written if sentence.replaced)
    print(f"{caught.total()} of {len(written)} sentences were replaced, for: {dict(caught)}")


def long_texts(folder: Path, papers: int) -> None:
    for kind, count in (("papers", papers), ("meetings", papers // 2)):
        rows = records(folder / f"{kind}.test.jsonl.gz")[:count]
        whole = [row["text"] for row in rows]
        scores = {
            name: rouge(rows, [summarize(text, method=method, words=120).summary for text in texts])
            for name, method, texts in (
                ("truncated, then rewritten", "abstractive", list(map(truncated, whole))),
                ("hybrid", "hybrid", whole),
                ("auto", "auto", whole),
            )
        }
        gains = scores["hybrid"] - scores["truncated, then rewritten"]
        errors = gains.std(axis=0, ddof=1) / np.sqrt(count)
        spread = [f"{gain:+.1f} ± {e:.1f}" for gain, e in zip(gains.mean(0), errors, strict=True)]
        print_table(
            [f"{count} {kind}, 120 words", *ROUGES],
            [
                *([name, *own.mean(axis=0)] for name, own in scores.items()),
                ["hybrid's gain, and its standard error", *spread],
            ],
        )


def speed(folder: Path, peer: Path, count: int) -> None:
    model = load_model(_CONTEXT)
    stories = records(folder / "news.test.jsonl.gz")
    rows = list(islice((r for r in stories if len(model.tokens(r["text"])) < model.room), count))
    texts = [row["text"] for row in rows]
    summarize(texts[0], method="abstractive")
    ours = sum(cost(partial(summarize, text, method="abstractive")).cpu_ms for text in texts)
    install_transformers(peer)
    command = [sys.executable, "-m", "benchmarks.rewriting_peer", str(peer.absolute())]
    theirs = subprocess.check_output(
        [*command, _CONTEXT.settings.rewriting_model], input=json.dumps(texts), text=True
    )
    their_ms, their_peak = map(float, theirs.split())
    print_table(
        [f"{count} articles, one thread", "CPU s an article", "Times Gistmill's", "Peak MB"],
        [
            ["Gistmill", ours / 1000 / count, 1, peak_mb()],
            ["transformers", their_ms / 1000 / count, their_ms / ours, their_peak],
        ],
    )


def main() -> None:
    parser = data_parser()
    parser.add_argument("part", choices=["news", "long", "speed"])
    parser.add_argument("--peer", type=Path, help="an environment with transformers, to reuse")
    parser.add_argument(
        "--articles", type=int, help="100 for `news`, 30 for `long`, 10 for `speed`"
    )
    arguments = parser.parse_args()
    folder = arguments.data / "summaries"
    if arguments.part == "speed":
        with TemporaryDirectory() as throwaway:
            speed(folder, arguments.peer or Path(throwaway), arguments.articles or 10)
    elif arguments.part == "news":
        news(folder, arguments.articles or 100)
    else:
        long_texts(folder, arguments.articles or 30)


if __name__ == "__main__":
    main()
