"""Reading the data folder that training and benchmarks take as an argument."""

import gzip
import json
from pathlib import Path
from typing import Any


def records(file: Path) -> list[dict[str, Any]]:
    """The rows of a JSON Lines file, gzipped or not."""
    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as lines:
        return [json.loads(line) for line in lines]
