"""The heading or clause title that each part of a document falls under."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from gistmill_shared.schemas.documents import Block, Document
from gistmill_shared.schemas.results import unwrapped

_NUMBER = r"(?:(?i:section|article|clause|item|§)\s*)?(?P<number>\d{1,2}(?:\.\d{1,2})*)\.?\s+"
_WORD = r"[A-Z][^\W\d_]*(?:[-'’/][^\W\d_]+)*"
_JOINER = r"(?:of|and|or|to|for|the|in|on|by|a|an|with|upon|from|under|&)"
_TITLE = rf"(?P<title>{_WORD}(?:[,;]?\s+(?:{_JOINER}\s+){{0,2}}{_WORD}){{0,7}})"
_NUMBERED = re.compile(_NUMBER)
# As in "4.1 Late Payment. The customer...".
_RUN_IN = re.compile(rf"(?:{_NUMBER})?{_TITLE}(?:(?<=\w\w\w)[.:](?:\s|$)|\s*$)")
# A page's number or mark, or a clause's number, that was taken for a heading.
_NO_TITLE = re.compile(r"[\W\d]*|<\w+>")
# A line of capitalized words is a title only above running text, unlike a name in a list.
_RUNNING_TEXT = 100
_LONGEST_NUMBER = 8


class Clauses:
    def __init__(self, document: Document, sentence_starts: Iterable[int]) -> None:
        self._text, self._blocks = document.text, document.blocks
        # Where each title comes into force.
        self._changes: list[tuple[int, str | None]] = [(-1, None)]
        self._heading: str | None = None
        # That of the clause whose title is in force. It covers its subclauses.
        self._number: str | None = None
        starts = iter(sentence_starts)
        start = next(starts, len(self._text))
        for index, block in enumerate(document.blocks):
            self._open(index, block)
            while start < block.end:
                if start > block.start and self._text[start].isdigit():
                    self._numbered(start, block)
                start = next(starts, len(self._text))

    def title_at(self, offset: int) -> str | None:
        return self._changes[bisect_right(self._changes, offset, key=itemgetter(0)) - 1][1]

    def _open(self, index: int, block: Block) -> None:
        start, end, kind, speaker = block
        # A list's number is in the line, before its item's block.
        line = self._text.rfind("\n", max(start - _LONGEST_NUMBER, 0), start) + 1
        if kind == "item" and (line or start <= _LONGEST_NUMBER) and self._numbered(line, block):
            return
        if kind == "heading":
            if not _NO_TITLE.fullmatch(self._text, start, end):
                self._heading, self._number = unwrapped(self._text[start:end]), None
                self._changes.append((end, self._heading))
        elif kind != "aside" and not speaker and not self._numbered(start, block):
            found = _RUN_IN.match(self._text, start, end)
            if found and found.end() == end and self._leads_text(index):
                self._number = None
                self._changes.append((start, unwrapped(found["title"])))

    def _numbered(self, start: int, block: Block) -> bool:
        numbered = _NUMBERED.match(self._text, start, block.end)
        if not numbered:
            return False
        if found := _RUN_IN.match(self._text, start, block.end):
            self._number = f"{numbered['number']}."
            self._changes.append((start, unwrapped(numbered[0] + found["title"])))
        elif self._number and not f"{numbered['number']}.".startswith(self._number):
            self._number = None
            self._changes.append((start, self._heading))
        return True

    def _leads_text(self, index: int) -> bool:
        if index + 1 == len(self._blocks):
            return False
        start, end, kind, _ = self._blocks[index + 1]
        is_long = end - start >= _RUNNING_TEXT
        return kind == "paragraph" and (is_long or bool(_NUMBERED.match(self._text, start, end)))
