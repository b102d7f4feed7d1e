"""The passages of an HTML tree, or of the simpler tree that trafilatura makes of one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import lxml.html
from lxml import etree

from gistmill_engine.patterns import lazy
from gistmill_engine.readers import limits
from gistmill_engine.readers.passages import Passage, row_passages
from gistmill_engine.readers.runs import settled
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import BlockKind

Element = Any

_MAX_TAGS = 1_000_000

_KINDS: dict[str, BlockKind] = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "head", "summary"), "heading"),
    **dict.fromkeys(("li", "item", "dt", "dd"), "item"),
    **dict.fromkeys(("pre", "figcaption", "caption"), "aside"),
}
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_BLOCKS = {
    *_KINDS,
    *("p", "div", "ul", "ol", "dl", "list", "table", "blockquote", "quote", "hr", "figure"),
    *("article", "section", "main", "header", "footer", "aside", "details", "center", "address"),
    *("body", "nav", "form", "noscript", "tr", "row", "td", "th", "cell"),
}
_UNSEEN = {"script", "style", "template", "title", "svg", "select", "button"}
# What e-books, and then citation managers and wikis, call the parts that are not the work itself.
SIDE_MATTER = lazy(
    r"(?<![^\s:])(?:doc-)?(?:imprint|copyright-page|colophon|title-?page|halftitlepage|toc|loi|lot"
    r"|index|bibliography|(?:foot|end|rear)notes?)(?!\S)"
)
_SIDE_MATTER_CLASSES = {"csl-bib-body", "footnotes", "infobox", "navbox", "reflist"}
_HOLDERS = {"body", "section", "div", "aside", "nav", "table", "ol", "ul"}
# What a page needs beside its blocks, however many tags it has.
_NEEDED = {"html", "script", "meta", "a", "br", "thead", "tbody", "tfoot", *_BLOCKS, *_UNSEEN}
# lxml refuses to move text that holds a control character.
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_AS_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))


class Stretch(NamedTuple):
    """A passage, the element that it stands in, and the share of it that is link text."""

    passage: Passage
    element: Element
    linked: float = 0


def parse_html(text: str, name: str) -> Element:
    """libxml2's HTML parser knows only HTML's own entities, and loads nothing."""
    limits.check_tags(text.count("<"), _MAX_TAGS, name)
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    # lxml.html's own parser picks each element's class in Python, every time one is touched.
    parser.set_element_class_lookup(etree.ElementDefaultClassLookup(lxml.html.HtmlElement))
    root = etree.fromstring(text.encode().translate(_AS_SPACES), parser)
    # The parser stops there, and would pass off the part before as the whole.
    if parser.error_log.filter_from_fatals():
        message = f"{name} nests its tags over 2,048 deep. Save it from a browser as text or PDF."
        raise GistmillError("too_large", message)
    return parser.makeelement("html") if root is None else root


def thinned(page: Element, name: str) -> Element:
    """With few inline tags: each that trafilatura removes costs it its paragraph's length."""
    for anchor in page.iter("a"):
        anchor.tag = "span" if anchor.get("href") is None else "a"
    etree.strip_tags(page, *{element.tag for element in page.iter()} - _NEEDED)
    # Parsing it again joins the pieces of text that are left side by side.
    return parse_html(etree.tostring(page, encoding="unicode", method="html"), name)


def lineage(element: Element) -> Iterator[Element]:
    """The element, and then each one that it is in."""
    while element is not None:
        yield element
        element = element.getparent()


def passages_of(element: Element, kind: BlockKind = "paragraph") -> list[Passage]:
    return [stretch.passage for stretch in stretches_of(element, kind)]


def stretches_of(root: Element, kind: BlockKind = "paragraph") -> Iterator[Stretch]:
    # A walk with its own stack, as unclosed tags nest deeper than Python may recurse.
    walk = etree.iterwalk(root, events=("start", "end"))
    block, outer = root, list[tuple[Element, BlockKind]]()
    line: list[str] = []
    links = linked = 0
    for event, element in walk:
        tag, opens = element.tag, event == "start"
        text = element.text if opens else element.tail
        is_code = tag == "code" and element.getparent().tag in ("body", "quote")
        if tag in _BLOCKS or is_code or element is root:
            if line and (joined := "".join(line).strip()):
                passage = Passage(settled(joined), kind, _LEVELS.get(block.tag))
                yield Stretch(passage, block, linked / len(joined))
            line, linked = [], 0
            if not opens:
                block, kind = outer.pop()
            else:
                outer.append((block, kind))
                if tag in ("tr", "row") and _is_data(element):
                    walk.skip_subtree()
                    text, cells = None, [passages_of(cell, kind) for cell in element]
                    yield from (Stretch(row, element) for row in row_passages(cells) if row.text)
                is_aside = (
                    is_code or kind == "aside" or (tag in _HOLDERS and _is_side_matter(element))
                )
                block, kind = element, "aside" if is_aside else _KINDS.get(tag, kind)
        if tag == "a" and element.get("href") is not None:
            links += 1 if opens else -1
        elif opens and tag in ("br", "lb"):
            line.append("\n")
        elif opens and tag in _UNSEEN:
            walk.skip_subtree()
            text = None
        if text and (line or not text.isspace()):
            line.append(text := _collapsed(text))
            linked += len(text) if links else 0


def _collapsed(text: str) -> str:
    text = text.replace("\n", " ")
    if "  " not in text and "\t" not in text:
        return text
    before, after = " " if text[0].isspace() else "", " " if text[-1].isspace() else ""
    return before + words + after if (words := " ".join(text.split())) else " "


def _is_side_matter(element: Element) -> bool:
    for name, value in element.items():
        if name == "class" and not _SIDE_MATTER_CLASSES.isdisjoint(value.split()):
            return True
        if name in ("epub:type", "role") and SIDE_MATTER.search(value):
            return True
    return False


def _is_data(row: Element) -> bool:
    """Rows that hold whole columns of a page only lay it out."""
    inside = row.iterdescendants("tr", "row", "ul", "h1", "h2")
    return next(inside, None) is None and row.find("*/p[3]") is None
