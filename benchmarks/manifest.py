"""The real files that the readers are measured on, and how their labels are compared."""

import unicodedata
from pathlib import Path
from typing import Any

from dev.records import records

Entry = dict[str, Any]

PASSWORDS = {"password.pdf": "openpassword"}


def entries_of(data: Path) -> list[Entry]:
    folder = data / "documents"
    return [{**e, "file": folder / e["file"]} for e in records(folder / "manifest.jsonl")]


def comparable(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("’", "'").split())
