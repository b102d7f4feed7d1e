"""The share of AMI's actions and decisions whose evidence `include=minutes` finds:
`python -m benchmarks.minutes DATA_DIR`. `held_out` trains without each quarter of the training
meetings in turn, and scores that quarter."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from dev.arguments import run_parts
from dev.records import records
from dev.tables import print_table
from gistmill_engine.context import Context
from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes import find_minutes, minutes_of
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.results import Minute, Minutes
from training.minutes.examples import all_conversations, analysed
from training.minutes.fitting import FOLDS, Training


def shipped(data: Path) -> None:
    meetings = records(data / "minutes/ami.test.jsonl.gz")
    analyses = [analysed(meeting["text"]) for meeting in meetings]
    with _context() as context:
        results = [find_minutes(each, Likeness(each, context, []), context) for each in analyses]
    _report(meetings, results)


def held_out(data: Path) -> None:
    meetings, conversations = records(data / "minutes/ami.train.jsonl.gz"), all_conversations(data)
    with _context() as context:
        likeness = Likeness(conversations[0].analysis, context, [])
        training = Training(conversations, likeness)
    models = [training.model_without(fold) for fold in range(FOLDS)]
    results = [
        minutes_of(own.analysis, own.lines, training.items[at], models[at % FOLDS], likeness)
        for at, own in enumerate(conversations[: len(meetings)])
    ]
    _report(meetings, results)


@contextmanager
def _context() -> Iterator[Context]:
    with TemporaryDirectory() as scratch:
        yield Context(EngineSettings(), Path(scratch))


def _report(meetings: Sequence[dict[str, Any]], results: Sequence[Minutes]) -> None:
    rows: list[list[object]] = []
    for key in ("actions", "decisions"):
        listed = [getattr(result, key) for result in results]
        pairs = list(zip(listed, (meeting[key] for meeting in meetings), strict=True))
        found = [
            any(_meets(own, true) for own in ours) for ours, truths in pairs for true in truths
        ]
        right = [
            any(_meets(own, true) for true in truths) for ours, truths in pairs for own in ours
        ]
        rows.append([key.title(), len(found), fmean(found), fmean(map(len, listed)), fmean(right)])
    print_table(["", "In people's minutes", "Found", "Listed a meeting", "Listed and true"], rows)


def _meets(minute: Minute, true: dict[str, Any]) -> bool:
    return any(
        sentence.start < end and start < sentence.end
        for sentence in minute.sentences
        for start, end in true["evidence"]
    )


if __name__ == "__main__":
    run_parts(shipped, extra=(held_out,))
