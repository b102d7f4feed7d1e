"""Splitting a document into sentences."""

from collections.abc import Iterator

from sentencex import get_sentence_boundaries

from gistmill_shared.schemas.documents import Block

_LINE_BREAKS = str.maketrans("\r\n", "  ")


def split_block(text: str, block: Block, language: str) -> Iterator[tuple[int, int]]:
    """Each sentence's offsets into `text`, without the white space around it."""
    flat = text[block.start : block.end].translate(_LINE_BREAKS)
    for found in get_sentence_boundaries(language, flat):
        if sentence := found["text"].strip():
            start = block.start + flat.index(sentence, found["start_index"])
            yield start, start + len(sentence)
