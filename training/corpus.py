"""Build the shipped corpus table: `python -m training.corpus DATA_DIR`."""

from pathlib import Path

from dev.arguments import data_folder
from dev.records import records
from gistmill_engine.models import trained
from gistmill_engine.text.corpus import write_table

_KINDS = ("news", "papers", "bills", "meetings")


def training_records(data: Path) -> list[dict[str, str]]:
    return [row for kind in _KINDS for row in records(data / f"summaries/{kind}.train.jsonl.gz")]


if __name__ == "__main__":
    texts = (row["text"] for row in training_records(data_folder()))
    write_table(texts, trained.shipped("corpus"))
