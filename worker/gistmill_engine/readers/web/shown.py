"""What a browser shows of an HTML tree: no hidden or struck text, and raised text marked so."""

from collections.abc import Iterator

from lxml import etree

from gistmill_engine.readers.formulas import linear
from gistmill_engine.readers.passages import Passage
from gistmill_engine.readers.runs import BRACKETS, Look
from gistmill_engine.readers.web.looks import Looks, look_of, looks_in
from gistmill_engine.readers.web.markup import Element, parse_html, passages_of

_TAGS: dict[str, Look] = {
    "sup": "raised",
    "sub": "lowered",
    **dict.fromkeys(("s", "strike", "del", "rt", "rp"), "unseen"),
}
_FORMULAS = ("math", "m:math", "mml:math")
_SHIFTABLE = ("sup", "sub", "span", "font", "small", "a")
_ORDINALS = ("st", "nd", "rd", "th")
# Asking for the elements that have an attribute takes libxml2 several times as long.
_classes, _ids, _styles, _hiddens = (
    etree.XPath(f"/descendant::*/@{name}") for name in ("class", "id", "style", "hidden")
)


def shown_passages(text: str, name: str) -> list[Passage]:
    """All of a page that has no menus around its text, such as an email or a book's chapter."""
    page = parse_html(text, name)
    keep_shown(page)
    return passages_of(page)


def keep_shown(page: Element, linked: Looks | None = None) -> None:
    """`linked` is from the style sheets that the page links to."""
    has_scripts = next(page.iter("script"), None) is not None
    for formula in list(page.iter(*_FORMULAS)):
        formula.text = linear(formula)
        formula.tag, formula[:] = "span", []
        # Its picture, for browsers that cannot set it, is dropped with the other pictures.
        if (holder := formula.getparent()) is not None and "math" in holder.get("class", ""):
            holder.attrib.clear()
    for element, look in dict(_looks(page, linked or {})).items():
        if look == "unseen":
            if not (element.tag in ("html", "body") or (has_scripts and _may_be_unfolded(element))):
                _empty(element)
        elif look == "raised" and _is_note_link(element):
            _empty(element)
        elif element.tag in _SHIFTABLE and look != "plain":
            opening, closing = BRACKETS[look]
            element.text, element.tail = (
                opening + (element.text or ""),
                closing + (element.tail or ""),
            )
            element.tag = "span"


def _empty(element: Element) -> None:
    """Removing it would leave two pieces of text side by side, which lxml is slow to join."""
    element.clear(keep_tail=True)
    element.tag = "span"


def _looks(page: Element, linked: Looks) -> Iterator[tuple[Element, Look]]:
    """Where an element comes twice, the later look holds."""
    if looks := linked | looks_in("".join(style.text or "" for style in page.iter("style"))):
        for sign, values_in in ((".", _classes), ("#", _ids)):
            named = {name[1:]: look for name, look in looks.items() if name[0] == sign}
            for value in values_in(page) if named else ():
                for look in filter(None, map(named.get, value.split())):
                    if look != "unseen" or "display" not in value.getparent().get("style", ""):
                        yield value.getparent(), look
    for element in page.iter(*_TAGS):
        yield element, _TAGS[element.tag]
    for style in _styles(page):
        if (look := look_of(style)) != "plain":
            yield style.getparent(), look
    yield from ((own.getparent(), "unseen") for own in _hiddens(page) if own != "until-found")


def _may_be_unfolded(hidden: Element) -> bool:
    """A script may show the rest of an article, or all of it."""
    inside = hidden.iterdescendants("p", "h1", "main", "article")
    first = next(inside, None)
    return first is not None and (first.tag != "p" or next(inside, None) is not None)


def _is_note_link(raised: Element) -> bool:
    """After a full stop, "[3]" would hide the end of the sentence. A power is not a link."""
    text = raised.text_content().strip() if raised.find(".//sup") is None else ""
    links = (*raised.iter("a"), raised.getparent())
    is_link = any(link is not None and link.get("href") is not None for link in links)
    return text.startswith("[") or (is_link and 0 < len(text) < 12 and text not in _ORDINALS)
