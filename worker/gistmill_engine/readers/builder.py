"""Assembling a Document a block at a time, with every offset kept right."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from gistmill_shared.schemas.documents import Block, BlockKind, Cue, Document, PageStart, Part
from gistmill_shared.schemas.fields import storable

_BLOCK_BREAK = "\n\n"


class Spoken(NamedTuple):
    """A word or a phrase, with the space before it if it has one, and when it is said."""

    text: str
    start_time: float
    end_time: float


def collapsed(text: str) -> str:
    # Most text has only single spaces already, which is quicker to see than to make so.
    return text.strip() if "  " not in text and text.isprintable() else " ".join(text.split())


class DocumentBuilder:
    def __init__(self) -> None:
        self._texts: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []
        self._pages: list[PageStart] = []
        self._cues: list[Cue] = []
        self._parts: list[Part] = []
        self._levels: dict[int, int] = {}

    @property
    def length(self) -> int:
        """Where the next block will start."""
        return self._length

    def add(
        self,
        text: str,
        kind: BlockKind = "paragraph",
        speaker: str | None = None,
        level: int | None = None,
    ) -> None:
        """Add a block. White space collapses, and an empty block is left out."""
        if text := collapsed(text):
            if kind == "heading" and level is not None:
                self._levels[self._length] = level
            self._append(text, kind, speaker)

    def add_spoken(self, pieces: Iterable[Spoken], speaker: str | None = None) -> None:
        """Add one paragraph of timed speech."""
        text = ""
        for piece in pieces:
            if words := piece.text.strip():
                text += " " if text and piece.text[0].isspace() else ""
                start = self._length + len(text)
                self._cues.append(Cue(start, start + len(words), piece.start_time, piece.end_time))
                text += words
        if text:
            self._append(text, "paragraph", speaker)

    def start_page(self, number: int, offset: int = 0) -> None:
        """Page `number` starts `offset` characters into the next block."""
        self._pages.append(PageStart(self._length + offset, number))

    def start_part(self, sent_at: str | None) -> None:
        """A message starts with the next block."""
        self._parts.append(Part(self._length, sent_at))

    def attach(self, document: Document, name: str, sent_at: str | None) -> None:
        """Add a whole document, as an attachment."""
        at = self._length
        self._parts.append(Part(at, sent_at, name))
        self._parts += [Part(at + p.start, p.sent_at, p.attachment or name) for p in document.parts]
        self._pages += [page._replace(start=at + page.start) for page in document.pages]
        self._blocks += [b._replace(start=at + b.start, end=at + b.end) for b in document.blocks]
        self._levels |= {at + start: level for start, level in document.heading_levels.items()}
        self._texts.append(document.text)
        self._length += len(document.text) + len(_BLOCK_BREAK)

    def build(self, **details: Any) -> Document:
        text = storable(_BLOCK_BREAK.join(self._texts))
        return Document(
            text=text,
            blocks=self._blocks,
            pages=self._pages,
            cues=self._cues,
            parts=self._parts,
            heading_levels=self._levels,
            **details,
        )

    def _append(self, text: str, kind: BlockKind, speaker: str | None) -> None:
        speaker = speaker and storable(speaker)
        self._blocks.append(Block(self._length, self._length + len(text), kind, speaker))
        self._texts.append(text)
        self._length += len(text) + len(_BLOCK_BREAK)
