"""A web page's title, author and date, from where publishers declare them."""

import html
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.runs import settled
from gistmill_engine.readers.web.markup import Element

_TITLES = ("og:title", "twitter:title", "citation_title", "dc.title")
_AUTHORS = ("author", "article:author", "citation_author", "dc.creator", "byl", "parsely-author")
_DATES = (
    *("article:published_time", "datepublished", "citation_publication_date", "citation_date"),
    *("dc.date", "dcterms.created", "pubdate", "publishdate", "parsely-pub-date", "date"),
)
_ADDRESS_DATE = lazy(r"/((?:19|20)\d\d/[01]\d/[0-3]\d)/")
_DATE = lazy(r"((?:19|20)\d\d)[-/]?(0[1-9]|1[0-2])[-/]?([0-3]\d)")
_SITE_SEPARATOR = lazy(r"\s+[|–—·»-]\s+")
_BY = lazy(r"^(written |posted )?by:?\s+", re.IGNORECASE)
_BYLINE = (
    "body/descendant::*[@rel='author' or @itemprop='author' or @class='author' or @class='byline'"
    " or contains(@class, 'author-name')][position() < 4]"
)


def details_of(page: Element, url: str | None) -> dict[str, str | None]:
    meta: dict[str, str] = {}
    for tag in page.iter("meta"):
        name = tag.get("property") or tag.get("name") or tag.get("itemprop") or ""
        if content := tag.get("content", "").strip():
            meta.setdefault(name.lower(), content)
    article = next((item for item in _linked_data(page) if "headline" in item), {})
    return {
        "title": _title(page, meta, article),
        "author": next(filter(_is_name, _authors(page, meta, article)), None),
        "date": next(filter(None, map(_iso_date, _dates(page, meta, article, url))), None),
    }


def _linked_data(page: Element) -> Iterator[dict[str, Any]]:
    for script in page.iter("script"):
        if script.get("type") == "application/ld+json":
            with suppress(ValueError, RecursionError):
                for item in _listed(json.loads(script.text or "", strict=False)):
                    inside = _listed(item.get("@graph", item)) if isinstance(item, dict) else []
                    yield from (entry for entry in inside if isinstance(entry, dict))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _title(page: Element, meta: dict[str, str], article: dict[str, Any]) -> str | None:
    declared = [*map(meta.get, _TITLES), article.get("headline"), page.findtext(".//title")]
    titles = [
        " ".join(html.unescape(title).split()) for title in declared if isinstance(title, str)
    ]
    titles = [title for title in titles if title]
    headings = [text for text in map(_shown, page.iter("h1")) if text]
    # The heading that a declared title repeats is that title without the site's name.
    repeated = [text for text in headings if any(text in title for title in titles)]
    if titles:
        longest = max(_SITE_SEPARATOR.split(titles[0]), key=len)
        whole = longest if titles[0].startswith(longest) else titles[0]
        heading = max(repeated, key=len, default="")
        return heading if 3 * len(heading) > len(longest) else whole
    return next(iter(headings), None)


def _shown(element: Element) -> str:
    return settled(" ".join(element.text_content().split()))


def _authors(page: Element, meta: dict[str, str], article: dict[str, Any]) -> Iterator[str]:
    people = _listed(article.get("author"))
    names = [person.get("name") if isinstance(person, dict) else person for person in people]
    yield _BY.sub("", html.unescape("; ".join(name for name in names if isinstance(name, str))))
    yield from (_BY.sub("", meta.get(name, "")) for name in _AUTHORS)
    yield from (_BY.sub("", _shown(element)) for element in page.xpath(_BYLINE))


def _is_name(text: str) -> bool:
    return 1 < len(text) < 150 and not re.search(r"://|\d{4}", text)


def _dates(
    page: Element, meta: dict[str, str], article: dict[str, Any], url: str | None
) -> Iterator[str]:
    yield str(article.get("datePublished", ""))
    yield from (meta.get(name, "") for name in _DATES)
    yield from _ADDRESS_DATE.findall(url or meta.get("og:url", ""))
    yield from (time.get("datetime", "") for time in page.iter("time"))
    # Its imports add filters of their own to the host's.
    with warnings.catch_warnings(action="ignore"):
        from htmldate import find_date

    yield find_date(page, extensive_search=False, original_date=True) or ""


def _iso_date(text: str) -> str | None:
    found = _DATE.match(text)
    return "-".join(found.groups()) if found else None
