"""Small trained models, kept as gzipped JSON. Each is rebuilt by its namesake in training/."""

import gzip
import json
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import from_json

FOLDER = Path(__file__).parent


def shipped(name: str) -> Path:
    return FOLDER / f"{name}.json.gz"


@cache
def load(name: str) -> Any:
    return read(shipped(name))


def read(file: Path) -> Any:
    return from_json(gzip.decompress(file.read_bytes()), cache_strings=False)


def write(file: Path, model: object) -> None:
    """The same model always gives the same bytes, and a reader never sees half of them."""
    text = json.dumps(model, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    draft = file.with_name(f"{file.name}.part")
    draft.write_bytes(gzip.compress(text.encode(), mtime=0))
    draft.replace(file)
