"""`written` beside map-reduce and beside other minutes, and the check beside people's judgments.

    python -m benchmarks.written DATA_DIR check|long|meetings [--texts N] [--keep FOLDER]

The model is the one that the GISTMILL_LLM_* settings name: see `make test-models`.
"""

import hashlib
import json
import sys
import time
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from benchmarks.rewriting import Record, rouge
from dev.arguments import data_parser
from dev.records import records
from dev.tables import print_table
from gistmill_engine import pipeline
from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_text
from gistmill_engine.text.analysis import analyse
from gistmill_engine.writing.chat.model import Model
from gistmill_engine.writing.checking import Check, Checker
from gistmill_engine.writing.wording import split
from gistmill_shared.schemas.chat import ChatRequest
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Result
from gistmill_shared.settings import load_settings

_WORDS, _LONG = 120, range(5000, 8000)
# What fits a window of 4,096 tokens with room for the reply.
_CHUNK_WORDS = 1800
_CONTEXT = Context(load_settings(), Path())


def check_of(text: str) -> Check:
    analysis = analyse([read_text(Source("text", text=text))], "en")
    return Checker(analysis, "en", _CONTEXT, []).against(range(analysis.sentence_count))


def passes(check: Check, sentence: str) -> bool:
    claim = check(sentence)
    return bool(claim and not claim.fault)


def checking(folder: Path, count: int | None) -> None:
    table = {}
    for name in ("qags_cnndm", "qags_xsum"):
        rows = records(folder / f"faithfulness/{name}.test.jsonl.gz")[:count]
        verdicts: list[bool] = []
        for text, own in groupby(rows, lambda row: row["text"]):
            check = check_of(text)
            verdicts += [passes(check, row["claim"]) for row in own]
        kept, true = np.array(verdicts), np.array([row["faithful"] for row in rows])
        shares = kept[true].mean(), 1 - kept[~true].mean()
        table[f"{name}, {len(rows)} sentences"] = 100 * np.array([*shares, np.mean(shares)])
    table["mean"] = np.mean(list(table.values()), axis=0)
    print_table(
        ["%", "True ones kept", "False ones caught", "Balanced accuracy"],
        ([name, *own] for name, own in table.items()),
    )


def written(text: str, words: int = _WORDS) -> Result:
    options = Options(method="written", words=words)
    return pipeline.run([Source("text", text=text)], options, _CONTEXT).result


def map_reduce(text: str) -> str:
    """The usual way: a summary of each chunk, and then one of those."""
    model = Model(_CONTEXT, text)

    def summaries(texts: Sequence[str], length: str) -> list[str]:
        task = f"Write a concise summary of the following{length}:"
        requests = [ChatRequest("", f"{task}\n\n{own}\n\nSummary:", 256) for own in texts]
        # Where it is cut off, it stays so.
        replies = model.ask(requests, lambda _, reply: reply.finish == "length")
        return [reply.text for reply in replies]

    words = text.split(" ")
    chunks = np.array_split(np.array(words), -(-len(words) // _CHUNK_WORDS))
    notes = summaries([" ".join(chunk) for chunk in chunks], "")
    return summaries(["\n\n".join(notes)], f", in at most {_WORDS} words")[0]


def timed(way: Callable[[str], str], text: str, kept: Path | None = None) -> tuple[str, float]:
    """The summary and its seconds: the processor's, or with a server the clock's."""
    settings = _CONTEXT.settings
    name = hashlib.sha256(f"{settings.llm_url} {settings.llm_model} {text}".encode()).hexdigest()
    if kept and (kept / name).exists():
        summary, seconds = json.loads((kept / name).read_text())
        return summary, seconds
    clock = time.monotonic if settings.llm_url else time.process_time
    start = clock()
    outcome = way(text), clock() - start
    if kept:
        kept.mkdir(parents=True, exist_ok=True)
        (kept / name).write_text(json.dumps(outcome))
    return outcome


def long_rows(folder: Path, count: int) -> list[Record]:
    kinds = (records(folder / f"summaries/{kind}.test.jsonl.gz") for kind in ("papers", "meetings"))
    long = ([row for row in rows if len(row["text"].split()) in _LONG] for rows in kinds)
    return [row for rows in long for row in rows[:count]]


def long_texts(folder: Path, count: int | None, kept: Path | None) -> None:
    rows = long_rows(folder, count or 4)
    check_of("Loads the models.")("Loads the models.")
    Model(_CONTEXT, "")
    outcomes = {
        "written": [timed(lambda text: written(text).summary, row["text"]) for row in rows],
        "map-reduce": [timed(map_reduce, row["text"], kept) for row in rows],
    }
    checks = [check_of(row["text"]) for row in rows]
    table = []
    for name, own in outcomes.items():
        summaries, seconds = zip(*own, strict=True)
        print(f"{name}:", *summaries, sep="\n\n", end="\n\n", file=sys.stderr)
        verdicts = [
            passes(check, sentence)
            for check, summary in zip(checks, summaries, strict=True)
            for sentence in split(summary, "en")
        ]
        failing = f"{verdicts.count(False)} of {len(verdicts)}"
        table.append([name, np.mean(seconds), rouge(rows, summaries)[:, 0].mean(), failing])
    words = round(np.mean([len(row["text"].split()) for row in rows]))
    print_table([f"{len(rows)} texts of {words:,} words", "s", "ROUGE-1", "Unsupported"], table)


def meetings(folder: Path, count: int | None) -> None:
    rows = records(folder / "summaries/project_meetings.test.jsonl.gz")[:count]
    minutes = {name: [row[name] for row in rows] for name in ("gpt4", "zoom_long")}
    minutes["written"] = [written(row["text"], 350).summary for row in rows]
    print_table(
        [f"{len(rows)} meetings", "ROUGE-1"],
        ([name, rouge(rows, own)[:, 0].mean()] for name, own in minutes.items()),
    )


def main() -> None:
    parser = data_parser()
    parser.add_argument("part", choices=["check", "long", "meetings"])
    parser.add_argument("--texts", type=int, help="how many of each kind")
    parser.add_argument("--keep", type=Path, help="a folder for map-reduce's summaries, to reuse")
    arguments = parser.parse_args()
    if arguments.part == "long":
        long_texts(arguments.data, arguments.texts, arguments.keep)
    else:
        (checking if arguments.part == "check" else meetings)(arguments.data, arguments.texts)


if __name__ == "__main__":
    main()
