"""Working documents, and the labels that a language model gave to some of their sentences.

`labels.tsv` holds no text. A sentence is known by a hash of its first letters and digits, so most
labels outlive a change to a reader or to how sentences are split.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dev.records import records
from gistmill_engine.context import Source
from gistmill_engine.readers import read_text
from gistmill_shared.schemas.documents import Document
from training.texts import as_uploaded, key_of


def labels() -> dict[str, str]:
    """By key: "boilerplate", "fragment", "dependent", "ordinary" or "point"."""
    listed = dict(line.split("\t") for line in _lines("labels.tsv"))
    return listed | {key_of(sentence): label for label, sentence in _written()}


def written_documents() -> Iterator[Document]:
    """Sentences that a model wrote, of kinds that the corpus lacks, such as tickets and chats."""
    for _, sentence in _written():
        yield read_text(Source("text", text=sentence))


def working_documents(data: Path, unseen: bool) -> Iterator[tuple[dict[str, Any], Document]]:
    """The tenth that is kept for judging, or else the rest. Each is read as an upload would be."""
    folder = data / "work/corpus"
    listed = sorted(records(folder / "documents.jsonl.gz"), key=_shuffled_within_kind)
    for number, record in enumerate(listed):
        if (number % 10 == 5) == unseen:
            content = folder / record["file"] if "file" in record else record["text"]
            yield record, as_uploaded(record["name"], content)


def _written() -> list[list[str]]:
    return [line.split("\t") for line in _lines("written.tsv")]


def _lines(name: str) -> list[str]:
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()


def _shuffled_within_kind(record: dict[str, Any]) -> tuple[str, str]:
    return record["kind"], hashlib.sha256(record["name"].encode()).hexdigest()
