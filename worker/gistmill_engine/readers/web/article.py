"""Finding the article in a web page.

trafilatura picks the text, unless the page leaves no doubt. The choice is then laid over the page,
where two things show: paragraphs set just like the chosen ones that it missed, as after an advert,
and chosen lines that are only links or lie outside the body.
"""

import re
import warnings
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from operator import itemgetter
from typing import NamedTuple

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.passages import Passage
from gistmill_engine.readers.web.containers import (
    Placed,
    Within,
    is_alike,
    is_around,
    is_prose,
    names_of,
    obvious_article,
    whole_document,
)
from gistmill_engine.readers.web.markup import Element, Stretch, lineage, passages_of
from gistmill_engine.text.blocks import ends_sentence

_NOT_WORDS = lazy(r"[\W_]+")
_KEY_LETTERS = 40
_INSERT = lazy(
    r"(?<![a-z])(ads?|advert\w*|sponsor(ed)?|promo|newsletter|related|recommended|sidebar|footer)"
    r"(?![a-z0-9])"
)
_APPEAL = lazy(
    r"\W*(advertisement$|sponsored( content)?$|(story|article) continues|click here|tap here"
    r"|(read|see) (more|also|next)\b[^.]*$|(read more|also read|related|see also)\s*:)",
    re.IGNORECASE,
)
_SIGN_OFF = lazy(
    r"\W*(follow\b.*(\bus\b|@|twitter|facebook|instagram)|subscribe|sign up (for|to) our|like us"
    r"|(share|like) this (story|article|post)|leave a (comment|reply))"
    r"|.*(©|all rights reserved|our newsletter|click here|follow (us|him|her|them) on)",
    re.IGNORECASE,
)
_PARTS = frozenset("ul ol li dl dt dd table thead tbody tfoot tr td th blockquote".split())
_DEEPEST_PART = 12
_MOSTLY_LINKS = 0.8
_SHORTEST_ARTICLE = 250
# A shorter description is a subtitle, which says again what the article says.
_LEAD_CHARACTERS = 160
_LEAD_DISTANCE = 20


class _Setting(NamedTuple):
    """How a paragraph is set: the same for all of an article's, and unlike its neighbours'."""

    tag: str
    classes: str
    parent_tag: str
    parent_classes: str


def find_article(page: Element, stretches: Sequence[Stretch], title: str | None) -> list[Passage]:
    chosen = whole_document(page, stretches) or _completed(
        obvious_article(stretches) or _trafilaturas_choice(page, stretches), page, stretches
    )
    return _trimmed([stretch for _, stretch in chosen], title)


def _trafilaturas_choice(page: Element, stretches: Sequence[Stretch]) -> Placed:
    chosen = _locate(_extract(page, fast=True), stretches)
    if _is_poor(chosen):
        chosen = _locate(_extract(page, fast=False), stretches)
    # trafilatura's last resort is all the page's text, menus included, in one piece.
    is_from_json = _size(s for _, s in chosen) > 1.2 * _size(stretches)
    if _is_poor(chosen) and not is_from_json:
        own = _own_text(stretches)
        chosen = own if own or _size(s for _, s in chosen) < _SHORTEST_ARTICLE else chosen
    return chosen


def _completed(chosen: Placed, page: Element, stretches: Sequence[Stretch]) -> Placed:
    placed = {place: stretch for place, stretch in chosen if stretch.element is not None}
    settings: Counter[_Setting] = Counter()
    for stretch in filter(is_prose, placed.values()):
        settings[_setting(stretch.element)] += len(stretch.passage.text)
    if settings:
        setting = settings.most_common(1)[0][0]
        body = [place for place, stretch in placed.items() if _setting(stretch.element) == setting]
        found = (*_missed(stretches, body), *_lead(page, stretches, min(body)))
        if others := [place for place in found if place not in placed]:
            known = {_key(line) for _, s in chosen for line in s.passage.text.split("\n")}
            for place in others:
                if (key := _key(stretches[place].passage.text)) not in known:
                    known.add(key)
                    chosen.append((place, stretches[place]))
        chosen.sort(key=itemgetter(0))
        chosen = _without_inserts(chosen, (stretches[place].element for place in body))
    return chosen


def _extract(page: Element, fast: bool) -> list[Passage]:
    # On import it warns that its downloader, which is never used, has no SOCKS support.
    with warnings.catch_warnings(action="ignore"):
        from trafilatura import bare_extraction

    found = bare_extraction(page, fast=fast, include_comments=False)
    return passages_of(found.body) if found and not isinstance(found, dict) else []


def _size(stretches: Iterable[Stretch]) -> int:
    return sum(len(stretch.passage.text) for stretch in stretches)


def _is_poor(chosen: Placed) -> bool:
    sound = _size(s for _, s in chosen if s.element is not None and s.linked < 0.5)
    return sound < max(_SHORTEST_ARTICLE, 0.5 * _size(s for _, s in chosen))


def _key(text: str) -> str:
    return _NOT_WORDS.sub("", text[: 3 * _KEY_LETTERS])[:_KEY_LETTERS].lower()


def _locate(passages: Sequence[Passage], stretches: Sequence[Stretch]) -> Placed:
    """Each passage with its place in the page. One that is not found follows the one before."""
    places = defaultdict(list)
    for place, stretch in enumerate(stretches):
        places[_key(stretch.passage.text)].append(place)
    located, last = [], -1
    for passage in passages:
        stretch = Stretch(passage, None)
        if same := places.get(_key(passage.text)):
            place = same[min(bisect_right(same, last), len(same) - 1)]
            shown, element, linked = stretches[place]
            if len(passage.text) < 3 * len(shown.text):
                # The page's own text has the line breaks, and trafilatura's lacks inline clutter.
                is_same = passage.text.split() == shown.text.split()
                text = shown.text if is_same else passage.text
                last, stretch = place, Stretch(shown._replace(text=text), element, linked)
        located.append((last, stretch))
    return located


def _own_text(stretches: Sequence[Stretch]) -> Placed:
    """Whatever is neither a link nor in the page's frame, less loose labels if there is prose."""
    outside = Within(is_around)
    own = [(at, s) for at, s in enumerate(stretches) if s.linked < 0.5 and not outside[s.element]]
    prose = (s for _, s in own if is_prose(s) and not _SIGN_OFF.match(s.passage.text[:250]))
    holders = {stretch.element.getparent() for stretch in prose}
    return [
        (place, stretch)
        for place, stretch in own
        if not holders
        or stretch.element.tag in _PARTS
        or holders.intersection(islice(stretch.element.iterancestors(), 3))
    ]


def _setting(element: Element) -> _Setting:
    parent = element if element.getparent() is None else element.getparent()
    return _Setting(element.tag, element.get("class", ""), parent.tag, parent.get("class", ""))


def _missed(stretches: Sequence[Stretch], body: Sequence[int]) -> Iterator[int]:
    """Places of paragraphs, lists and tables in the body's containers, or in ones like them."""
    first, last = min(body), max(body)
    model = stretches[first].element
    verdicts = {stretches[place].element.getparent(): True for place in body}
    # Another top heading starts another article.
    tops = [place for place, stretch in enumerate(stretches) if stretch.element.tag == "h1"]
    start = max((place for place in tops if place < first), default=-1) + 1
    end = min((place for place in tops if place > last), default=len(stretches))
    is_next_to_body = False
    for place in range(start, end):
        stretch = stretches[place]
        is_heading = stretch.passage.kind == "heading" and first < place < last
        is_body = False
        parent = stretch.element.getparent()
        is_paragraph = stretch.element.tag == model.tag == "p" and is_prose(stretch)
        if is_heading or (is_paragraph and (parent in verdicts or parent.tag not in _PARTS)):
            if parent not in verdicts:
                verdicts[parent] = is_alike(parent, model.getparent())
            is_body = verdicts[parent] and not is_around(stretch.element)
        elif stretch.linked < 0.5 and (holder := _holder(stretch.element)) is not None:
            # After the text come lists of other stories, partly linked, and of labels.
            text = stretch.passage.text
            is_said = not stretch.linked and (
                ends_sentence(text) or (is_next_to_body and (" | " in text or text.count(" ") > 1))
            )
            is_body = (first < place < last or is_said) and verdicts.get(holder, False)
        if is_body:
            yield place
        if stretch.passage.kind != "heading":
            is_next_to_body = is_body or place == last


def _holder(element: Element) -> Element:
    """What holds the list, table or quotation that an element is part of, if it is part of one."""
    is_part = False
    for outer in islice(lineage(element), _DEEPEST_PART):
        is_wrapper = (
            outer is element or outer.tag == "figure" or (outer.tag == "div" and len(outer) == 1)
        )
        if not (is_wrapper or outer.tag in _PARTS):
            return outer if is_part else None
        if is_around(outer):
            return None
        is_part = is_part or outer.tag in _PARTS
    return None


def _lead(page: Element, stretches: Sequence[Stretch], first: int) -> list[int]:
    """An opening paragraph is often set apart, but the page's description repeats it."""
    descriptions = (meta for meta in page.iter("meta") if meta.get("name") == "description")
    described = {_key(meta.get("content", "")) for meta in descriptions}
    return [
        place
        for place in range(max(first - _LEAD_DISTANCE, 0), first)
        if is_prose(stretch := stretches[place])
        and len(stretch.passage.text) > _LEAD_CHARACTERS
        and _key(stretch.passage.text) in described
    ]


def _without_inserts(chosen: Placed, body: Iterable[Element]) -> Placed:
    """Less the adverts and boxes that stand between the body's paragraphs."""
    inserted = Within(lambda element: bool(_INSERT.search(names_of(element))))
    for element in body:
        for own in takewhile(lambda own: own not in inserted, lineage(element)):
            inserted[own] = False
    return [(place, stretch) for place, stretch in chosen if not inserted[stretch.element]]


def _trimmed(stretches: Sequence[Stretch], title: str | None) -> list[Passage]:
    """Without links to other stories, the headline and dateline, and appeals to the reader."""
    if not any(map(is_prose, stretches)):
        return [stretch.passage for stretch in stretches]
    kept = [s for s in stretches if not (_is_teaser(s) or _APPEAL.match(s.passage.text))]
    first = next((at for at, stretch in enumerate(kept) if is_prose(stretch)), 0)
    opening = [s for s in kept[:first] if not _is_headline(s, title)]
    kept = opening + kept[first:]
    while len(kept) > 1 and _is_closing(kept[-1]):
        kept.pop()
    return [stretch.passage for stretch in kept]


def _is_teaser(stretch: Stretch) -> bool:
    text = stretch.passage.text
    return stretch.linked > _MOSTLY_LINKS and not text.endswith((".", "。")) and "://" not in text


def _is_headline(stretch: Stretch, title: str | None) -> bool:
    is_top = stretch.element is not None and stretch.element.tag == "h1"
    return is_top or _key(stretch.passage.text) == _key(title or "")


def _is_closing(stretch: Stretch) -> bool:
    text, kind, _ = stretch.passage
    is_label = kind == "paragraph" and len(text) < 30 and not ends_sentence(text)
    return kind == "heading" or is_label or (len(text) < 250 and bool(_SIGN_OFF.match(text)))
