"""The share of AMI's actions and decisions whose evidence `include=minutes` finds:
`python -m benchmarks.minutes DATA_DIR`."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from dev.arguments import data_folder
from dev.records import records
from dev.tables import print_table
from gistmill_engine.context import Context
from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes import find_minutes
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.results import Minute
from training.minutes.examples import analysed


def measure(meetings: Sequence[dict[str, Any]], context: Context) -> list[list[object]]:
    analyses = [analysed(meeting["text"]) for meeting in meetings]
    results = [find_minutes(each, Likeness(each, context, []), context) for each in analyses]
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
    return rows


def _meets(minute: Minute, true: dict[str, Any]) -> bool:
    return any(
        sentence.start < end and start < sentence.end
        for sentence in minute.sentences
        for start, end in true["evidence"]
    )


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch:
        context = Context(EngineSettings(), Path(scratch))
        rows = measure(records(data / "minutes/ami.test.jsonl.gz"), context)
    print_table(["", "In people's minutes", "Found", "Listed a meeting", "Listed and true"], rows)


if __name__ == "__main__":
    main(data_folder())
