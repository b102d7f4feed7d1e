"""What documents of every format share: table rows, captions, contents lines and speakers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gistmill_engine.context import Context
from gistmill_engine.patterns import lazy
from gistmill_engine.readers import limits
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.text.blocks import ends_sentence
from gistmill_engine.text.turns import TranscriptLine, find_turns, speakers_of
from gistmill_shared.schemas.documents import Block, BlockKind, Document

_CAPTION = lazy(r"(figure|fig\.|table|chart|exhibit) ?\d+(\.\d+)*\s*[:.–—-]\s", re.IGNORECASE)
_CONTENTS_TAIL = lazy(r"(\t|\.{4}|(\. ){4}|…{2}) ?(\w{1,2}-)?(\d{1,4}|[ivx]{1,5})$")
_BULLET = lazy(r"[•◦▪‣·＊\uf0b7\uf0a7]\s*")
_INITIAL = lazy(r"[\"“‘«]?\w")
_HEADING_WORDS = 12
_PROSE_BYTES = 25
_LONG_CELL_BYTES = 200


class Passage(NamedTuple):
    """A block to be. In its text, a line feed is a line break that the writer asked for."""

    text: str
    kind: BlockKind = "paragraph"
    # Of a heading, where the file gives one.
    level: int | None = None


def row_passages(cells: Sequence[Sequence[Passage]]) -> Iterator[Passage]:
    """A row of data is one aside. Sentences set in a table's cells are text like any other."""
    if len(cells) == 1:
        yield from cells[0]
        return
    data: list[str] = []
    for cell in cells:
        if any(_is_prose(passage.text) for passage in cell):
            yield Passage(" | ".join(data), "aside")
            data = []
            yield from cell
        elif text := " ".join(passage.text for passage in cell).strip():
            data.append(text)
    yield Passage(" | ".join(data), "aside")


def _is_prose(text: str) -> bool:
    # Bytes, because Chinese says as much in a third of the characters.
    size = len(text.encode(errors="replace"))
    return size > (_PROSE_BYTES if ends_sentence(text) else _LONG_CELL_BYTES)


def could_be_heading(text: str) -> bool:
    """Many writers make a heading with the bold button. Whether this would be one, if bold."""
    is_sentence = ends_sentence(text) and not text.rstrip().endswith("?")
    return _is_short(text) and not is_sentence and "\n" not in text


def heading(text: str, level: int | None) -> Passage:
    """A paragraph in a heading's style. Contracts set whole numbered clauses so."""
    is_clause = ends_sentence(text) and text.rstrip()[-1] != "?" and not _is_short(text)
    return Passage(text) if is_clause else Passage(text, "heading", level)


def _is_short(text: str) -> bool:
    return 0 < len(text.split(None, _HEADING_WORDS)) <= _HEADING_WORDS


def add_passages(
    builder: DocumentBuilder, passages: Iterable[Passage], name: str, context: Context
) -> None:
    for text, kind, level in _with_initials_joined(passages):
        for line in _lines(text.replace("\xad", "")) if kind in ("paragraph", "item") else [text]:
            is_entry = line[-1:].isalnum() and _CONTENTS_TAIL.search(line[-20:])
            if kind != "heading" and (is_entry or _CAPTION.match(line)):
                builder.add(line, "aside")
            elif kind != "aside" and (bullet := _BULLET.match(line)):
                builder.add(line[bullet.end() :], "item")
            else:
                builder.add(line, kind, level=level)
        limits.check_length(builder.length, name, context.settings)


def _with_initials_joined(passages: Iterable[Passage]) -> Iterator[Passage]:
    """A drop cap is set apart from its word. A glossary's letter is not one: its word has it."""
    initial = None
    for passage in passages:
        if initial:
            first = passage.text.lstrip()[:1]
            if (
                first.islower()
                and first != initial.text[-1].lower()
                and ends_sentence(passage.text)
            ):
                passage = Passage(initial.text + passage.text, passage.kind)
            else:
                yield initial
        initial = passage if _INITIAL.fullmatch(passage.text) and passage.text.isupper() else None
        if not initial:
            yield passage
    if initial:
        yield initial


def _lines(text: str) -> list[str]:
    """A line break starts a new block, unless the sentence plainly runs on."""
    if "\n" not in text:
        return [text.strip()]
    lines: list[list[str]] = []
    for line in map(str.strip, text.split("\n")):
        before = lines[-1][-1] if lines else ""
        is_wrapped = len(before) > 50 and before[-1].isalpha() and not _BULLET.match(line)
        if before and line and (line[0].islower() or before[-1] == "," or is_wrapped):
            lines[-1].append(line)
        else:
            lines.append([line])
    return [" ".join(parts) for parts in lines]


def mark_speakers(document: Document) -> None:
    """A `Name: text` transcript keeps its speakers in whatever format it was saved."""
    if document.cues:
        return
    blocks = document.blocks
    texts = ["" if kind == "aside" else document.text[start:end] for start, end, kind, _ in blocks]
    turns = find_turns(texts, all(map(ends_sentence, texts)), least_share=0.25)
    if not turns:
        return
    for index, (_, offset) in turns.items():
        blocks[index] = Block(blocks[index].start + offset, blocks[index].end)
    lines = [
        TranscriptLine(document.text[b.start : b.end], True, b.kind == "heading") for b in blocks
    ]
    speakers = speakers_of(lines, {index: turn.speaker for index, turn in turns.items()})
    document.blocks = [
        block._replace(speaker=speaker)
        for block, speaker in zip(blocks, speakers, strict=True)
        if block.start < block.end
    ]
