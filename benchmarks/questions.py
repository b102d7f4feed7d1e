"""How often questions find their answers, and how fast: `python -m benchmarks.questions DATA_DIR`.

`speed` compares with sentence-transformers if PEER_PYTHON names an interpreter that has it.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import gistmill
from dev.arguments import run_parts
from dev.records import records
from dev.tables import print_table
from gistmill_engine.context import Context
from gistmill_engine.summary import summarize
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import MAX_QUESTIONS, Options
from gistmill_shared.schemas.results import Sentence
from training.answers.examples import working_documents

# How contracts.test asks for what the template calls `term` and `renewal`.
_CLAUSES = {"term": "initial term expire?", "renewal": "What is the renewal term"}


class Outcome(NamedTuple):
    has_answer: bool
    answered: bool
    # Whether each of the answer's sentences is right.
    hits: list[bool]


def _holds(sentence: Sentence, answers: list[str]) -> bool:
    own = _plain(sentence.text)
    return any(answer in own or own in answer for answer in map(_plain, answers))


def _plain(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip().lower()


def _ask(tests: list[dict[str, Any]], key: str = "question") -> Iterator[Outcome]:
    for test in tests:
        questions = test["questions"][:MAX_QUESTIONS]
        result = gistmill.summarize(test["text"], questions=[own[key] for own in questions])
        for answer, own in zip(result.answers or [], questions, strict=True):
            hits = [_holds(sentence, own["answers"]) for sentence in answer.sentences]
            yield Outcome(bool(own["answers"]), answer.answered, hits)


def _print(sets: dict[str, Iterator[Outcome]]) -> None:
    rows = []
    for name, outcomes in sets.items():
        asked = list(outcomes)
        answerable = [own for own in asked if own.has_answer]
        shares = (
            [own.hits[0] for own in answerable],
            [any(own.hits) for own in answerable],
            [own.answered for own in answerable],
            [not own.answered for own in asked if not own.has_answer],
            [any(own.hits) for own in asked if own.answered],
        )
        rows.append([name, len(asked), *(f"{mean(own):.2f}" if own else None for own in shares)])
    print_table(["Set", "Questions", "First", "In three", "Answered", "Declined", "Right"], rows)


def working(data: Path) -> None:
    context = Context(EngineSettings(), Path())

    def outcomes() -> Iterator[Outcome]:
        for _, document, questions in working_documents(data, "held_out"):
            options = Options(questions=[own.question for own in questions])
            answers = summarize([document], options, context).answers or []
            for answer, asked in zip(answers, questions, strict=True):
                hits = [asked.is_answered_by(sentence.text) for sentence in answer.sentences]
                yield Outcome(bool(asked.marks), answer.answered, hits)

    _print({"working documents": outcomes()})


def english(data: Path) -> None:
    names = ("wikipedia", "papers", "contracts", "wikiqa")
    _print({name: _ask(records(data / f"questions/{name}.test.jsonl.gz")) for name in names})


def languages(data: Path) -> None:
    tests = [
        own for own in records(data / "questions/xquad.test.jsonl.gz") if own["language"] != "en"
    ]
    _print({"xquad": _ask(tests), "xquad, asked in English": _ask(tests, "in_english")})


def template(data: Path) -> None:
    hits: dict[str, list[bool]] = {name: [] for name in _CLAUSES}
    for test in records(data / "questions/contracts.test.jsonl.gz"):
        for answer in gistmill.summarize(test["text"], template="contract").answers or []:
            for asked in test["questions"]:
                if answer.name in _CLAUSES and _CLAUSES[answer.name] in asked["question"]:
                    is_hit = any(_holds(own, asked["answers"]) for own in answer.sentences)
                    hits[answer.name].append(answer.answered and is_hit)
    print_table(["Clause", "Contracts", "Found"], [[k, len(v), sum(v)] for k, v in hits.items()])


def speed(data: Path) -> None:
    """Each in a new process, on the first 10,000 words and 1,000,000 words of the corpus."""
    corpus = records(data / "work/corpus/documents.jsonl.gz")
    corpus.sort(key=lambda record: record["kind"] != "earnings_call")
    text = "\n\n".join(own["text"] for own in corpus if own["name"].endswith(".txt"))
    ends = [word.end() for word in re.finditer(r"\S+", text)]
    runs = [("gistmill", sys.executable, 10_000), ("gistmill", sys.executable, 1_000_000)]
    if peer := os.environ.get("PEER_PYTHON"):
        runs.insert(1, ("sentence-transformers", peer, 10_000))
    rows = []
    with TemporaryDirectory() as folder:
        file = Path(folder, "text.txt")
        for name, python, words in runs:
            file.write_text(text[: ends[words - 1]], encoding="utf-8")
            script = Path(__file__).with_name("questions_timing.py")
            printed = subprocess.check_output([python, "-P", script, name, file])
            rows.append([name, f"{words:,}", *json.loads(printed)])
    header = ["Cold, CPU s", "Models loaded, CPU s", "Each later question, CPU s", "Peak MB"]
    print_table(["", "Words", *header], rows)


if __name__ == "__main__":
    run_parts(working, english, languages, template, speed)
