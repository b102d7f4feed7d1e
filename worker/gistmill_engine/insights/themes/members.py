"""What a pile consists of: its rows, its messages or its sources."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from gistmill_engine.text.analysis import Analysis

# Fewer sources than this are files of many things, and not the things themselves.
_MANY_SOURCES = 5
_ROW_FORMATS = frozenset({"csv", "tsv", "json", "jsonl", "xls", "xlsx", "ods"})
# Whom a message is to, its links and its reference numbers say nothing of what it is about.
_ADDRESSES = re.compile(r"https?://\S+|(?<![\w.+-])[\w.+-]*@[\w.-]+|#?\b\w*\d{4}\w*|#(?=\w)")
_CHARACTERS_READ = 1000


class Piece(NamedTuple):
    source: int
    start: int
    end: int
    # Its sentences in the analysis.
    rows: range
    text: str


def pieces_of(analysis: Analysis) -> list[Piece]:
    pieces = []
    for _, group in groupby(enumerate(_keys(analysis)), key=lambda pair: pair[1]):
        rows = [row for row, _ in group]
        source = int(analysis.sources[rows[0]])
        blocks = analysis.documents[source].blocks
        first, last = blocks[analysis.blocks[rows[0]]], blocks[analysis.blocks[rows[-1]]]
        text = " ".join(analysis.texts[rows[0] : rows[-1] + 1])[:_CHARACTERS_READ]
        span = (first.start, last.end)
        if _is_one_thing(analysis, source):
            span = (0, len(analysis.documents[source].text))
        pieces.append(Piece(source, *span, range(rows[0], rows[-1] + 1), plain(text)))
    return pieces


def plain(text: str) -> str:
    return " ".join(_ADDRESSES.sub(" ", text).split())


def _keys(analysis: Analysis) -> Iterator[tuple[int, object]]:
    """For each sentence, something that it shares with the rest of its piece."""
    for source, block in zip(analysis.sources.tolist(), analysis.blocks.tolist(), strict=True):
        document = analysis.documents[source]
        if _is_one_thing(analysis, source):
            yield source, None
        elif document.format in _ROW_FORMATS:
            yield source, block
        elif document.parts:
            yield source, document.part_at(document.blocks[block].start)
        else:
            yield source, document.blocks[block].speaker or block


def _is_one_thing(analysis: Analysis, source: int) -> bool:
    documents = analysis.documents
    return len(documents) >= _MANY_SOURCES and documents[source].format not in _ROW_FORMATS
