"""The questions to train on. A language model wrote them all, and labelled their answers.

working.tsv asks about documents in the data folder, and was written from their names or abstracts
alone. So that it holds none of their text, it marks an answer by the CRC-32 of up to five of
its words. held_out.tsv is the same for other documents, and is only for benchmarks.
articles.txt has short articles of our own, with the kind of question that a search box gets.
notes.txt has short mails, chats, tables and contracts of our own, with words of each answer.
foreign.txt is the same in other languages, and is only for the multilingual models.
translated.txt has some of the questions in other languages.
"""

import csv
import re
import zlib
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from dev.records import records
from gistmill_engine.context import Source
from gistmill_engine.readers import read_text
from gistmill_shared.schemas.documents import Document
from training.texts import as_uploaded

_FOLDER = Path(__file__).parent
_MARKED_WORDS = 5


class Asked(NamedTuple):
    question: str
    # Empty where the document has no answer.
    marks: frozenset[int]

    def is_answered_by(self, sentence: str) -> bool:
        return not self.marks.isdisjoint(marks_in(sentence))


class Example(NamedTuple):
    kind: str
    document: Document
    asked: list[Asked]


def working_documents(data: Path, part: str = "working") -> Iterator[Example]:
    corpus = data / "work/corpus"
    texts = {own["name"]: own.get("text") for own in records(corpus / "documents.jsonl.gz")}
    papers = {
        own.get("title"): own["text"] for own in records(data / "summaries/papers.train.jsonl.gz")
    }

    def read(name: str) -> Document:
        if name in papers:
            return read_text(Source("text", text=papers[name]))
        return as_uploaded(name, texts[name] or corpus / "files" / name)

    with (_FOLDER / f"{part}.tsv").open(encoding="utf-8") as lines:
        for name, rows in groupby(csv.DictReader(lines, delimiter="\t"), itemgetter("document")):
            asked = [
                Asked(row["question"], frozenset(int(mark, 16) for mark in row["marks"].split()))
                for row in rows
            ]
            yield Example("papers" if name in papers else "working", read(name), asked)


def articles() -> Iterator[Example]:
    for entry in (_FOLDER / "articles.txt").read_text(encoding="utf-8").split("\n\n"):
        text, *lines = entry.splitlines()
        sentences = text.split(" | ")
        marks = [_mark(_words(sentence)[-_MARKED_WORDS:]) for sentence in sentences]
        asked = [
            Asked(question, frozenset(marks[int(index)] for index in answers.split()))
            for question, answers in (line.split(" =") for line in lines)
        ]
        yield Example("articles", read_text(Source("text", text=" ".join(sentences))), asked)


def notes(part: str = "notes") -> Iterator[Example]:
    for entry in (_FOLDER / f"{part}.txt").read_text(encoding="utf-8").split("=== ")[1:]:
        text, *lines = entry.split("\n? ")
        asked = [
            Asked(question, frozenset(_mark(own) for own in map(_words, answers.split("|")) if own))
            for question, answers in (line.split(" =") for line in lines)
        ]
        name, text = text.split("\n", 1)
        yield Example(part, as_uploaded(name, text), asked)


def translations() -> dict[str, str]:
    lines = (_FOLDER / "translated.txt").read_text(encoding="utf-8").splitlines()
    return dict(line.split(" = ") for line in lines)


def marks_in(sentence: str) -> set[int]:
    words = _words(sentence)
    sizes = range(1, _MARKED_WORDS + 1)
    return {_mark(words[start : start + size]) for size in sizes for start in range(len(words))}


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _mark(words: list[str]) -> int:
    return zlib.crc32(" ".join(words).encode())
