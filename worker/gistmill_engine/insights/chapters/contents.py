"""A document's table of contents: the headings that would do as titles, and how they nest."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from gistmill_engine.text.clauses import Clauses
from gistmill_engine.text.stop_words import FILLERS
from gistmill_shared.schemas.documents import Block, Document
from gistmill_shared.schemas.results import unwrapped

_MOST_WORDS, _MOST_WORDS_IN_CAPITALS = 16, 10
_MOST_UNNUMBERED = 5
# A heading or two may have been missed.
_LONGEST_STEP = 3
# With fewer, numbered paragraphs that open with a title are a list and not the text's parts.
_FEWEST_CLAUSES = 5
# One that comes this often, such as "Example 2" or a running header, tells no part from another.
_TOO_OFTEN = 3
# Largest first. Each is above any plain number.
_DIVISIONS = ("book", "title", "part", "chapter", "article", "item", "section")
_NUMBERING = re.compile(
    rf"(?i:(?P<division>{'|'.join(_DIVISIONS)})\s+(?:\d[\w.]*|[ivxlc]+\b))"
    r"|(?P<roman>[IVX]+)\.\s|(?P<number>\d{1,2}(?:\.\d{1,2})*)(?:[.)]?\s|\.(?=[A-Z]))"
)
_WORD = re.compile(r"[^\W\d_]{2}")
_NUMBER = re.compile(r" \d+(?: \(.*\))?$")
_CODE = re.compile(r"[{}=\\|@]|::|://|\w\(.*\);|^\W*[<$/.>]")
_FURNITURE = re.compile(r"page \d|(?:table of )?contents$", re.IGNORECASE)
# A slide that goes on from the last: "Costs (2/3)".
_CONTINUED = re.compile(r"(?i)\s*(?:\(\d+ ?(?:/|of) ?\d+\)|[(,–-]? ?\bcont(?:inued|'?d|\.)\.?\)?)$")
# Numbers start again after one of these.
_ATTACHED = re.compile(r"(?i)(?:appendix|schedule|exhibit|annex|attachment)\b")
_BREAKS_OFF = re.compile(
    r"^[a-z]+ \S+ |^[^\w\"“‘'«(¿¡§]|[,;(\[–—-]$|^\w+: \d+$"
    r"|[A-Z]{3}\. [A-Z]+ [A-Z]+ "
    r"|\s(?i:the|of|and|or|an|this|that|with|without|by|is|are|no)$|\s(?:a|to|in|for)$"
)


class Entry(NamedTuple):
    block: int
    title: str
    # Only the order matters: the smaller holds the larger.
    level: int


def contents(document: Document) -> list[Entry]:
    levels, blocks = document.heading_levels, document.blocks
    titles = _titles(document)
    stated = {at: levels[blocks[at].start] for at in titles if blocks[at].start in levels}
    depths = {at: depth for at in titles if (depth := _depth(titles[at])) is not None}
    if not stated and is_talk(blocks):
        # In plain text, headings are guesses, and a transcript's short lines look like them.
        titles = {at: titles[at] for at in depths}
    # Numbers are surer than the size of type, and say more than one style used throughout.
    if len(depths) > 2 and (document.format == "pdf" or len(set(stated.values())) < 2):
        before = [at for at in titles if at < min(depths)]
        after = [at for at in titles if at > max(depths)]
        # An abstract or an appendix stands beside the numbered sections, and the rest are in them.
        beside = [at for few in (before, after) if len(few) <= _MOST_UNNUMBERED for at in few]
        known = depths | dict.fromkeys(beside, min(depths.values()))
        for at in _out_of_sequence(titles):
            del known[at]
    else:
        known = stated or {
            at: 0 for at in titles if titles[at].isupper() or _opens_a_run(document, at)
        }
    lowest = max(known.values(), default=0) + 1
    return [Entry(at, text, known.get(at, lowest)) for at, text in titles.items()]


def _titles(document: Document) -> dict[int, str]:
    """By block. A heading that the source marks as one is asked less than one that was guessed."""
    headings = {
        at: unwrapped(document.text[block.start : block.end]).strip("#*: ")
        for at, block in enumerate(document.blocks)
        if block.kind == "heading"
    }
    clauses = Clauses(document, ()).numbered
    if len(clauses) >= _FEWEST_CLAUSES and not is_talk(document.blocks):
        opening = {at: clauses.get(block.start) for at, block in enumerate(document.blocks)}
        headings = {at: text for at in opening if (text := headings.get(at) or opening[at])}
    headings = {at: _CONTINUED.sub("", text) for at, text in headings.items()}
    pairs = pairwise([(0, ""), *headings.items()])
    headings = {at: text for (_, before), (at, text) in pairs if text != before}
    uses = Counter(_NUMBER.sub("", text.casefold()) for text in headings.values())
    return {
        at: text
        for at, text in headings.items()
        if _WORD.search(text)
        and not (_CODE.search(text) or _FURNITURE.match(text))
        and (document.blocks[at].start in document.heading_levels or _reads_as_a_title(text))
        and (_NUMBERING.match(text) or uses[_NUMBER.sub("", text.casefold())] < _TOO_OFTEN)
    }


def _reads_as_a_title(text: str) -> bool:
    words = text.split()
    return (
        len(words) <= (_MOST_WORDS_IN_CAPITALS if text.isupper() else _MOST_WORDS)
        and not _BREAKS_OFF.search(text)
        and words[0].strip(".,!?").lower() not in FILLERS
    )


def _out_of_sequence(titles: dict[int, str]) -> list[int]:
    """Those whose numbers go back, as a list's do within a section. None, if most blocks follow
    them: the first run was then a table of contents."""
    last: tuple[int, ...] = ()
    strays, blocks_under = [], 0
    for (at, title), following in zip(titles.items(), [*titles, max(titles)][1:], strict=True):
        found = _NUMBERING.match(title)
        if found and found["number"]:
            number = tuple(map(int, found["number"].split(".")))
            if last and not last <= number < (last[0] + _LONGEST_STEP + 1,):
                strays.append(at)
                blocks_under += following - at
            else:
                last = number
        elif found or _ATTACHED.match(title):
            last = ()
    return strays if 2 * blocks_under < max(titles) - min(titles) else []


def _depth(title: str) -> int | None:
    if not (found := _NUMBERING.match(title)):
        return None
    if found["division"]:
        return _DIVISIONS.index(found["division"].lower()) - len(_DIVISIONS)
    return 0 if found["roman"] else 1 + found["number"].count(".")


def _opens_a_run(document: Document, index: int) -> bool:
    return any(block.kind == "heading" for block in document.blocks[index + 1 : index + 2])


def is_talk(blocks: list[Block]) -> bool:
    return 2 * sum(block.speaker is not None for block in blocks) > len(blocks)
