"""What stands around a work and is no part of it: reference lists and a library's licence."""

import re
from collections.abc import Iterator

from gistmill_shared.schemas.documents import Block, Document

_SECTION = r"(?:[\dIVX]+\.? ?)?"
REFERENCES = re.compile(
    _SECTION + r"(?:references?(?: and notes| cited| list)?|(?:selected )?bibliograph(?:y|ie)"
    r"|works cited|literature cited|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?"
    r"|références(?: bibliographiques)?|refer[eê]ncias(?: bibliográficas)?|bibliograf[ií]a"
    r"|(?:список )?литератур[аы]|参考文献|참고 ?문헌"
    r"|المراجع|संदर्भ(?: सूची)?|index|(?:stichwort|sach)verzeichnis)\s?:?",
    re.I,
)
# A year after a mark or a name. In prose it follows a word such as "in" or "since".
_CITED = re.compile(r"(?:[^\w\s] ?|\b[^\W\da-z]\w{2,} )(?:1[89]|20)\d\d[a-z]?\b|https?:|^\[\d+\]")
_GUTENBERG = re.compile(r"\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")


def is_citation(text: str) -> bool:
    return bool(_CITED.search(text))


def set_aside(document: Document) -> None:
    start, end = _bounds(document.text)
    cited = set(_cited(document))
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

    title, entries = Block(0, 0), list[Block]()
    for block in (*document.blocks, Block(0, 0, "heading")):
        is_title = block.end - block.start < 40 and REFERENCES.fullmatch(said(block))
        # A short entry may have been taken for a heading.
        if is_title or (block.kind == "heading" and not is_citation(said(block))):
            if 2 * sum(is_citation(said(entry)) for entry in entries) > len(entries):
                yield from entries if title.kind == "heading" else (title, *entries)
            title, entries = block if is_title else Block(0, 0), []
        elif title.start > len(document.text) / 3:
            entries.append(block)
