"""The heading or clause title that each part of a document falls under."""

from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter

from gistmill_engine.patterns import lazy
from gistmill_engine.text.dictionary import listed_lemma
from gistmill_shared.schemas.documents import Block, Document
from gistmill_shared.schemas.results import unwrapped

_NUMBER = (
    r"(?:(?:(?i:section|article|clause|item|§)\s*)?(?P<number>\d{1,2}(?:\.\d{1,2})*)\.?"
    r"|\(?[a-z][.)])\s+"
)
_WORD = r"[A-Z][^\W\d_]*(?:[-'’/][^\W\d_]+)*"
_JOINER = r"(?:of|and|or|to|for|the|in|on|by|a|an|with|upon|from|under|&)"
_TITLE = rf"(?P<title>{_WORD}(?:[,;]?\s+(?:{_JOINER}\s+){{0,2}}{_WORD}){{0,7}})"
_NUMBERED = lazy(_NUMBER)
# As in "4.1 Late Payment. The customer...".
_RUN_IN = lazy(rf"(?:{_NUMBER})?{_TITLE}(?:(?<=\w\w\w)[.:](?:\s|$)|\s*$)")
# A number, a page's mark or the start of a sentence, which was taken for a heading.
_NO_TITLE = lazy(r"(?i)[\W\d]*|\W*page(?:\W*|\W+\d.*)|.* (?:the|this|of|and|or)")
# A line of capitalized words is a title only above running text, unlike a name in a list.
_RUNNING_TEXT = 100
_LONGEST_NUMBER, _LONGEST_HEADING = 8, 200


class Clauses:
    def __init__(self, document: Document, sentence_starts: Iterable[int]) -> None:
        self._text, self._blocks, self._part_at = document.text, document.blocks, document.part_at
        # Where each title comes into force.
        self._changes: list[tuple[int, str | None]] = [(-1, None)]
        self._heading: str | None = None
        # The titles that open a block after a number, as in "4. Payment. The...", by its start.
        self.numbered: dict[int, str] = {}
        # That of the clause whose title is in force. It covers its subclauses.
        self._number: str | None = None
        # The last title had a full stop, so the next may open its paragraph with no number.
        self._runs_in = False
        starts = iter(sentence_starts)
        start = next(starts, len(self._text))
        for index, block in enumerate(document.blocks):
            self._open(index, block)
            while start < block.end:
                if start > block.start and self._text[start].isdigit():
                    self._numbered(start, block)
                start = next(starts, len(self._text))

    def title_at(self, offset: int) -> str | None:
        start, title = self._changes[bisect_right(self._changes, offset, key=itemgetter(0)) - 1]
        # An attachment's headings are its own, and so are a message's.
        return (
            title if self._part_at(start).attachment == self._part_at(offset).attachment else None
        )

    def _open(self, index: int, block: Block) -> None:
        start, end, kind, speaker = block
        if kind == "heading":
            heading = unwrapped(self._text[start : min(end, start + _LONGEST_HEADING)])
            if not _NO_TITLE.fullmatch(heading):
                self._heading, self._number = heading, None
                self._changes.append((end, heading))
            return
        if kind == "aside" or speaker:
            return
        if kind == "item":
            # A list's number is in the line, before its item's block.
            line = self._text.rfind("\n", max(start - _LONGEST_NUMBER, 0), start) + 1
            if line or start <= _LONGEST_NUMBER:
                marks = self._text[line:start].lstrip()
                if self._numbered(start - len(marks), block):
                    return
        if not self._numbered(start, block) and (self._runs_in or end - start < _RUNNING_TEXT):
            self._unnumbered(index, block)

    def _unnumbered(self, index: int, block: Block) -> None:
        found = _RUN_IN.match(self._text, block.start, block.end)
        if not found:
            return
        title, has_stop = unwrapped(found["title"]), found[0].rstrip().endswith(".")
        stands_alone = found.end() == block.end and self._leads_text(index)
        if not (stands_alone or (self._runs_in and has_stop)):
            return
        # Otherwise it may be a name under a message, or the end of a broken sentence.
        is_a_word = " " in title or listed_lemma(title.lower())
        if is_a_word and (block.kind == "item" or not self._follows_unfinished(index)):
            self._number, self._runs_in = None, has_stop
            self._changes.append((block.start, title))

    def _numbered(self, start: int, block: Block) -> bool:
        numbered = _NUMBERED.match(self._text, start, block.end)
        if not numbered:
            return False
        number = f"{numbered['number'] or numbered[0].strip()}."
        # A letter is under the number before it, and ends only another letter's clause.
        is_under = number.startswith(self._number or "") or (
            not numbered["number"] and (self._number or "")[:1].isdigit()
        )
        if found := _RUN_IN.match(self._text, start, block.end):
            self._number = number
            title = unwrapped(numbered[0] + found["title"])
            self._changes.append((start, title))
            if numbered["number"] and start <= block.start:
                self.numbered[block.start] = title
        elif not is_under:
            self._number = None
            self._changes.append((start, self._heading))
        return True

    def _follows_unfinished(self, index: int) -> bool:
        start, end, kind, _ = self._blocks[index - 1]
        last = self._text[end - 1]
        is_cut = last == "," or (last.isalpha() and end - start >= _RUNNING_TEXT)
        return index > 0 and kind == "paragraph" and is_cut

    def _leads_text(self, index: int) -> bool:
        if index + 1 == len(self._blocks):
            return False
        start, end, kind, _ = self._blocks[index + 1]
        is_long = end - start >= _RUNNING_TEXT
        return kind == "paragraph" and (is_long or bool(_NUMBERED.match(self._text, start, end)))
