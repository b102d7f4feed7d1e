"""A source once it has been read: clean text, and where each part of it came from."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from operator import itemgetter
from typing import Any, Literal, NamedTuple, Self

from gistmill_shared.schemas.fields import Schema
from gistmill_shared.schemas.results import Notice

# An aside is in the text but never in a summary: a table row, a caption, a reference, code.
BlockKind = Literal["paragraph", "heading", "item", "aside"]


class Block(NamedTuple):
    """A stretch of the text that no sentence crosses. A line break inside it is only a space."""

    start: int
    end: int
    kind: BlockKind = "paragraph"
    speaker: str | None = None


class PageStart(NamedTuple):
    start: int
    number: int


class Part(NamedTuple):
    """Where a message of a conversation starts, or one of its attachments."""

    start: int
    # In ISO 8601, or as written where the date could be read in two ways.
    sent_at: str | None = None
    attachment: str | None = None
    # Its place among the messages, oldest first, where the text has them in another order.
    rank: int = 0


_ONLY_PART = Part(0)


class Cue(NamedTuple):
    """When a stretch of the text is spoken: a word, a phrase or a subtitle."""

    start: int
    end: int
    start_time: float
    end_time: float

    def time_at(self, offset: int) -> float:
        start, end, start_time, end_time = self
        if not start < offset < end:
            return start_time if offset <= start else end_time
        return round(start_time + (offset - start) / (end - start) * (end_time - start_time), 3)


class Document(Schema):
    """Blocks, pages, cues and parts are in text order. Jobs store this, so it is a file format."""

    name: str
    format: str
    read_by: str
    text: str
    blocks: list[Block]
    pages: list[PageStart] = []
    cues: list[Cue] = []
    parts: list[Part] = []
    # By a heading's start, where the source tells. A section lies within one of a smaller level.
    heading_levels: dict[int, int] = {}
    title: str | None = None
    author: str | None = None
    date: str | None = None
    language: str | None = None
    page_count: int | None = None
    duration: float | None = None
    # Set for a recording, and only for one: what to serve the original file as.
    media_type: str | None = None
    # The stream that was transcribed, which is the one that a reel must play.
    sound_track: int | None = None
    warnings: list[Notice] = []
    # The reading options that it depends on. `language` is among them only for speech and scans.
    read_with: dict[str, Any] = {}

    def with_speakers(self, names: Mapping[str, str]) -> Self:
        """A copy in which these speakers have other names."""
        blocks = [
            block._replace(speaker=names.get(block.speaker or "", block.speaker))
            for block in self.blocks
        ]
        return self.model_copy(update={"blocks": blocks})

    def page_at(self, offset: int) -> int | None:
        if not self.pages:
            return None
        page = self.pages[max(bisect_right(self.pages, offset, key=itemgetter(0)) - 1, 0)]
        # In a conversation, only some attachments have pages.
        is_own = not self.parts or self.part_at(offset).start <= page.start <= offset
        return page.number if is_own else None

    def part_at(self, offset: int) -> Part:
        index = bisect_right(self.parts, offset, key=itemgetter(0))
        return self.parts[index - 1] if index else _ONLY_PART

    def speaker_at(self, offset: int) -> str | None:
        index = bisect_right(self.blocks, offset, key=itemgetter(0))
        return self.blocks[index - 1].speaker if index else None

    def cue_at(self, offset: int) -> Cue:
        """The one that the character is in, or else the next, or else the last."""
        return self.cues[bisect_right(self.cues, offset, hi=len(self.cues) - 1, key=itemgetter(1))]

    def times_of(self, start: int, end: int) -> tuple[float, float] | tuple[None, None]:
        if not self.cues:
            return None, None
        begins = self.cue_at(start).time_at(start)
        last = self.cues[max(bisect_left(self.cues, end, key=itemgetter(0)) - 1, 0)]
        return begins, max(begins, last.time_at(end))
