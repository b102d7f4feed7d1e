"""The real files that the readers are measured on, and how their labels are compared."""

import unicodedata
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks.measuring import cost
from dev.records import records

Entry = dict[str, Any]

PASSWORDS = {"password.pdf": "openpassword"}


def entries_of(folder: Path) -> list[Entry]:
    return [{**e, "file": folder / e["file"]} for e in records(folder / "manifest.jsonl")]


def comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())


def warm_cost(work: Callable[[], object]) -> float:
    return median(cost(work).cpu_ms for _ in range(3))
