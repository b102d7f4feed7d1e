"""What stands around a work and is no part of it: references, an imprint, a library's licence."""

import re
from collections.abc import Iterator
from itertools import takewhile

from gistmill_engine.patterns import lazy
from gistmill_shared.schemas.documents import Block, Document

_SECTION = r"(?:[\dIVX]+\.? ?)?"
REFERENCES = lazy(
    _SECTION + r"(?:references?(?: and notes| cited| list)?|(?:selected )?bibliograph(?:y|ie)"
    r"|works cited|literature cited|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?"
    r"|références(?: bibliographiques)?|refer[eê]ncias(?: bibliográficas)?|bibliograf[ií]a"
    r"|(?:список )?литератур[аы]|参考文献|참고 ?문헌"
    r"|المراجع|संदर्भ(?: सूची)?|index|(?:stichwort|sach)verzeichnis)\s?:?",
    re.I,
)
# These also head prose, so what follows them has to be plainly citations.
_SOURCES = lazy(
    _SECTION
    + r"(?:sources?(?: (?:and|&) [\w ]+| cited| consulted)?|(?:end ?|foot)?notes(?: and \w+)?"
    r"|citations|(?:further|suggested|recommended) readings?|works consulted|external links"
    r"|einzelnachweise|weblinks|fuentes|fontes|fonti|bronnen|источники|出典)\s?:?",
    re.I,
)
_PLAINLY_CITED = lazy(
    r"\((?:[^()]{0,20} )?(?:(?:1[89]|20)\d\d[a-z]?|n\.d\.)(?:, [^()]{0,20})?\)[.,:]"
    r"|(?:[.,] (?:\d\d? )?(?:[A-Z]\w+\.? (?:\d\d?, )?)?|\()(?:1[89]|20)\d\d[a-z]?\)?(?:[.;:]|, p|$)"
    r"|https?:|\bdoi:|\bISBN\b|\bpp\. \d|^\[\d+\]"
)
# An entry as a citation manager writes it, which is known with no heading above it.
_ENTRY = lazy(
    r"(?:\[?\d{1,3}[.\]] )?[^\W\da-z][\w'’ -]{1,30}, (?:[A-Z]\.[ -]?){1,3}"
    r"(?:(?:[,&]| and| et al\.)[^()]{0,300})? ?\((?:1[89]|20)\d\d[a-z]?\)\. "
)
_IMPRINT_TITLE = lazy(r"imprint|impressum|colophon|uncopyright|copyright page", re.I)
_IMPRINT = lazy(
    r"(?:(?:Text |Illustrations )?Copyright )?(?:©|\([cC]\) \d{4})|Copyright \d{4}|e?-?ISBN\b"
    r"|All rights reserved|No part of this \w+ may be|Library of Congress Cat"
    r"|First (?:published|edition|printing)\b[^,]{0,40}\d{4}(?:\.?$| by [^,]{0,60}$)"
    r"|A (?:CIP )?catalogue record|Printed (?:and bound )?in [^.]{3,40}\.?$"
    r"|This (?:book |novel )?is a work of fiction|The (?:moral )?rights? of .{0,80} asserted"
)
# In blocks from either end of the text, and in characters.
_IMPRINT_DISTANCE = 60
_LONGEST_IMPRINT = 3000
# A year after a mark or a name. In prose it follows a word such as "in" or "since".
_CITED = lazy(r"(?:[^\w\s] ?|\b[^\W\da-z]\w{2,} )(?:1[89]|20)\d\d[a-z]?\b|https?:|^\[\d+\]")
_GUTENBERG = lazy(r"\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")


def is_citation(text: str) -> bool:
    return bool(_CITED.search(text))


def set_aside(document: Document) -> None:
    start, end = _bounds(document.text)
    cited = {*_cited(document), *_entries(document), *_imprint(document)}
    if cited or (start, end) != (0, len(document.text)):
        document.blocks = [
            block
            if start < block.end <= end and block not in cited
            else block._replace(kind="aside")
            for block in document.blocks
        ]


def _bounds(text: str) -> tuple[int, int]:
    """Of the book itself, in a file from Project Gutenberg."""
    marks = {mark[1]: mark for mark in _GUTENBERG.finditer(text)}
    start = marks["START"].end() if "START" in marks else 0
    return start, marks["END"].start() if "END" in marks else len(text)


def _cited(document: Document) -> Iterator[Block]:
    """The list under "References", if most of it is citations: a manual may have such a chapter."""

    def said(block: Block) -> str:
        return document.text[block.start : block.end]

    title, entries, is_entry = Block(0, 0), list[Block](), _CITED.search
    for block in (*document.blocks, Block(0, 0, "heading")):
        label = said(block) if block.end - block.start < 40 else ""
        is_title = label and (REFERENCES.fullmatch(label) or _SOURCES.fullmatch(label))
        # A short entry may have been taken for a heading.
        if is_title or (block.kind == "heading" and not is_citation(said(block))):
            if 2 * sum(bool(is_entry(said(entry))) for entry in entries) > len(entries):
                yield from entries if title.kind == "heading" else (title, *entries)
            title, entries = block if is_title else Block(0, 0), []
            is_entry = (_CITED if REFERENCES.fullmatch(label) else _PLAINLY_CITED).search
        elif title.start > len(document.text) / 5:
            entries.append(block)


def _entries(document: Document) -> Iterator[Block]:
    if "). " in document.text:
        yield from (b for b in document.blocks if _ENTRY.match(document.text, b.start, b.end))


def _imprint(document: Document) -> Iterator[Block]:
    text, blocks = document.text, document.blocks
    opening = blocks[:_IMPRINT_DISTANCE]
    for near in (opening, blocks[len(opening) :][-_IMPRINT_DISTANCE:]):
        for index, block in enumerate(near):
            if block.kind != "heading":
                if block.end - block.start < 600 and _IMPRINT.match(text, block.start, block.end):
                    yield block
                continue
            under = list(takewhile(lambda later: later.kind != "heading", near[index + 1 :]))
            # A contract has a clause on copyright, with none of an imprint's lines in it.
            is_imprint = _IMPRINT_TITLE.fullmatch(text, block.start, block.end) or (
                text[block.start : block.end].lower() == "copyright"
                and any(_IMPRINT.match(text, line.start, line.end) for line in under)
            )
            if (
                is_imprint
                and under
                and under[-1].end - block.end < min(_LONGEST_IMPRINT, 0.6 * len(text))
            ):
                yield from under
