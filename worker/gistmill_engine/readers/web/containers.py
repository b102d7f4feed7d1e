"""The parts of a page that hold its prose, and the article where they leave no doubt of it."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import takewhile

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.web.markup import Element, Stretch, lineage
from gistmill_engine.text.blocks import ends_sentence

_CLASS_WORD = lazy(r"[A-Za-z][a-z]{2,}")
_AROUND_THE_ARTICLE = lazy(
    r"comment|related|promo|advert|sponsor|footer|sidebar|newsletter|subscri|caption|teaser"
    r"|recommend|author|cookie|consent|disclaimer|paywall|\bads?\b|share|social"
)
_FRAME = ("nav", "header", "footer", "aside", "form", "article", "main")
_BESIDE_THE_TEXT = frozenset(("figure", "figcaption", "form", "header"))
_PROSE_CHARACTERS = 60
# To be beyond doubt, a body has this many characters of prose, and this share of the page's.
_LEAST_BODY, _LEAST_SHARE = 500, 0.85
_MOST_LINKED = 0.05

# Stretches of the page, each with its index among them all.
Placed = list[tuple[int, Stretch]]


def whole_document(page: Element, stretches: Sequence[Stretch]) -> Placed:
    """All of a page with no site around it, such as a filing or what a word processor saved."""
    if next(page.iter(*_FRAME), None) is not None:
        return []
    size = sum(len(own.passage.text) for own in stretches)
    leads_away = (own for own in page.iter("a") if not own.get("href", "#").startswith("#"))
    if (
        size < _LEAST_BODY
        or sum(len(own.text_content()) for own in leads_away) > _MOST_LINKED * size
    ):
        return []
    outside = Within(is_around)
    return [] if any(outside[own.element] for own in stretches) else list(enumerate(stretches))


def obvious_article(stretches: Sequence[Stretch]) -> Placed:
    """What is in the one container that has nearly all of the page's prose, if there is one."""
    outside, sizes, rivals = Within(is_around), Counter[Element](), Counter[Element]()
    for stretch in filter(is_prose, stretches):
        holder = stretch.element.getparent() if stretch.element.tag == "p" else stretch.element
        if holder.tag != "blockquote":
            (rivals if outside[stretch.element] else sizes)[holder] += len(stretch.passage.text)
    if not sizes:
        return []
    ((best, size),) = sizes.most_common(1)
    if size < _LEAST_BODY or size < max(rivals.values(), default=0) or len(best.findall("p")) < 3:
        return []
    bodies = {own for own in sizes if own is best or is_alike(own, best)}
    said = [(place, own) for place, own in enumerate(stretches) if not outside[own.element]]
    inside = [(place, own) for place, own in said if _is_text_of(bodies, own)]
    if _amount(inside) < _LEAST_SHARE * _amount(said):
        return []
    ends = [
        at
        for at, (_, own) in enumerate(inside)
        if own.element.tag == "p" and own.element.getparent() in bodies
    ]
    if not ends:
        return []
    closing = takewhile(lambda pair: _is_own_item(pair[1]), inside[ends[-1] + 1 :])
    return [*inside[ends[0] : ends[-1] + 1], *closing]


def _amount(placed: Placed) -> int:
    sizes = (len(own.passage.text) for _, own in placed if own.linked < 0.5)
    return sum(size for size in sizes if size > _PROSE_CHARACTERS)


def _is_own_item(stretch: Stretch) -> bool:
    """A list of other stories is linked."""
    return stretch.passage.kind in ("item", "heading") and not stretch.linked


def _is_text_of(bodies: set[Element], stretch: Stretch) -> bool:
    element = stretch.element
    if element.tag == "div" and not is_prose(stretch):
        return False
    for outer in lineage(element):
        if outer in bodies:
            return True
        if outer.tag in _BESIDE_THE_TEXT and stretch.element.tag not in ("tr", "pre"):
            return False
    return False


class Within(dict[Element, bool]):
    """Whether an element, or any that it is in, passes a test."""

    def __init__(self, test: Callable[[Element], bool]) -> None:
        self[None], self._test = False, test

    def __missing__(self, element: Element) -> bool:
        unknown = []
        while (verdict := self.get(element)) is None:
            unknown.append(element)
            element = element.getparent()
        for own in reversed(unknown):
            self[own] = verdict = verdict or self._test(own)
        return verdict


def is_prose(stretch: Stretch) -> bool:
    text, kind, _ = stretch.passage
    is_long = len(text) > _PROSE_CHARACTERS or ends_sentence(text)
    return kind == "paragraph" and is_long and stretch.linked < 0.5


def is_around(element: Element) -> bool:
    if (tag := element.tag) in ("html", "body", "main", "article"):
        return False
    is_marked = (
        tag in ("aside", "footer", "nav", "noscript", "dialog")
        or element.get("hidden") is not None
        or "display:none" in element.get("style", "").replace(" ", "")
        or bool(_AROUND_THE_ARTICLE.search(names_of(element)))
    )
    # A wrapper called "has-sidebar" holds the article as well.
    return is_marked and next(element.iterdescendants("h1", "main"), None) is None


def names_of(element: Element) -> str:
    return f"{element.get('class', '')} {element.get('id', '')}".lower()


def is_alike(container: Element, model: Element) -> bool:
    if container.tag != model.tag:
        return False
    above = set(lineage(model))
    own = list(takewhile(lambda e: e not in above, lineage(container)))
    if not 0 < len(own) <= 4 or any(map(is_around, own)):
        return False
    words, model_words = (set(_CLASS_WORD.findall(e.get("class", ""))) for e in (container, model))
    if container.getparent() is model.getparent():
        return words == model_words or bool(words & model_words)
    is_other_article = any(element.tag == "article" for element in own)
    return bool(words) and words == model_words and not is_other_article
