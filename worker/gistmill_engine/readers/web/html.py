"""Web pages: the article, without the page around it."""

import warnings
from pathlib import Path

from lxml import etree

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.decoding import text_of
from gistmill_engine.readers.passages import Passage, add_passages
from gistmill_engine.readers.runs import settled
from gistmill_engine.readers.web.article import find_article
from gistmill_engine.readers.web.markup import Element, parse_html, stretches_of, thinned
from gistmill_engine.readers.web.metadata import details_of
from gistmill_engine.readers.web.notices import check_for_notice, no_article
from gistmill_engine.readers.web.shown import keep_shown
from gistmill_engine.text.blocks import find_blocks
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options

_TEXTLESS = ("style", "svg", "link", "img", "picture", "iframe", "input", "select", "template")
# In tags.
_CROWDED = 30_000
_TAGS = {"heading": "h2", "aside": "pre"}
_is_menu = etree.XPath(
    "count(li) > 4 and not(.//text()[normalize-space()][not(ancestor::a)][1]) and not(.//p)"
)


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    return read_page(text_of(file, source), source, options, context)


def read_page(text: str, source: Source, options: Options, context: Context) -> Document:
    page = parse_html(text, source.name)
    has_scripts = page.find(".//script") is not None
    keep_shown(page)
    details = details_of(page, source.url)
    _prune(page)
    if text.count("<") > _CROWDED:
        page = thinned(page, source.name)
    _set_as_paragraphs(page)
    stretches = list(stretches_of(page))
    article, read_by = [], "trafilatura"
    if options.reader == "auto":
        article = find_article(page, stretches, details["title"])
    if not article and stretches:
        article, read_by = _newspaper(page, source.name, options), "newspaper"
    shown = [stretch.passage for stretch in stretches]
    passages, notices = check_for_notice(article, shown, details["title"], source.name)
    if not passages:
        raise no_article(source.name, has_scripts)
    builder = DocumentBuilder()
    add_passages(builder, passages, source.name, context)
    return builder.build(
        name=source.name, format="html", read_by=read_by, warnings=notices, **details
    )


def _prune(page: Element) -> None:
    """Drop code, pictures and menus. Later steps would copy and search it all."""
    for element in page.iter("script", "meta", "nav", "footer", "ul"):
        if element.tag == "script":
            # Data for search engines may hold the article.
            is_wanted = element.get("type") == "application/ld+json"
        elif element.tag == "meta":
            is_wanted = element.get("name") == "description"
        elif element.tag == "ul":
            is_wanted = not _is_menu(element)
        else:
            # One that was never closed holds the rest of the page.
            is_wanted = next(element.iter("h1", "main", "article"), None) is not None
        if not is_wanted:
            element.tag = "style"
    etree.strip_elements(page, *_TEXTLESS, with_tail=False)


def _set_as_paragraphs(page: Element) -> None:
    """Mailing lists and standards show a whole text file in `pre`, where other pages have code."""
    plain = (
        pre for pre in page.iter("pre") if next(pre.iterdescendants("code", "pre"), None) is None
    )
    shown = [(pre, pre.text_content()) for pre in plain]
    if not shown or 3 * sum(len(text) for _, text in shown) < 2 * len(page.text_content()):
        return
    for pre, text in shown:
        del pre[:]
        pre.tag, pre.text = "div", None
        for start, end, kind, _ in find_blocks(text):
            etree.SubElement(pre, _TAGS.get(kind, "p")).text = text[start:end]


def _newspaper(page: Element, name: str, options: Options) -> list[Passage]:
    # On import it warns of optional packages, for features that are not used here.
    with warnings.catch_warnings(action="ignore"):
        from newspaper import Article

    # Finding no article, it would settle for this.
    etree.strip_elements(page, "noscript", with_tail=False)
    # It is handed the page and no address, so it has nothing to fetch or follow.
    article = Article("", fetch_images=False, follow_meta_refresh=False)
    article.html = etree.tostring(page, encoding="unicode", method="html")
    try:
        article.parse()
    except ImportError:
        # Its word splitters for Chinese, Japanese, Thai and Indic scripts are optional packages.
        if options.reader == "auto":
            return []
        message = f"newspaper needs a further package for the language of {name}."
        raise GistmillError("missing_program", f"{message} Leave `reader` out.") from None
    return [Passage(settled(line)) for line in article.text.split("\n") if line.strip()]
