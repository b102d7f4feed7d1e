"""Web pages: the article, without the page around it."""

import warnings
from pathlib import Path

from lxml import etree

from gistmill_engine.builder import DocumentBuilder
from gistmill_engine.context import Context, Source
from gistmill_engine.readers.article import find_article
from gistmill_engine.readers.decoding import text_of
from gistmill_engine.readers.markup import Element, parse_html, stretches_of
from gistmill_engine.readers.notices import check_for_notice, no_article
from gistmill_engine.readers.page_details import details_of
from gistmill_engine.readers.passages import Passage, add_passages
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    page = parse_html(text_of(file, source), source.name)
    details = details_of(page, source.url)
    has_scripts = page.find(".//script") is not None
    _drop_code(page)
    stretches = list(stretches_of(page))
    article, read_by = [], "trafilatura"
    if options.reader == "auto":
        article = find_article(page, stretches, details["title"])
    if not article and stretches:
        article, read_by = _newspaper(page), "newspaper"
    shown = [stretch.passage for stretch in stretches]
    passages, notices = check_for_notice(article, shown, details["title"], source.name)
    if not passages:
        raise no_article(source.name, has_scripts)
    builder = DocumentBuilder()
    add_passages(builder, passages, source.name, context)
    return builder.build(
        name=source.name, format="html", read_by=read_by, warnings=notices, **details
    )


def _drop_code(page: Element) -> None:
    """Most of a page's bytes, which every later step would copy. JSON may hold the article."""
    for script in page.iter("script"):
        if "json" not in script.get("type", ""):
            script.text = None
    etree.strip_elements(page, "style", "svg", "link", with_tail=False)


def _newspaper(page: Element) -> list[Passage]:
    # On import it warns of optional packages, for features that are not used here.
    with warnings.catch_warnings(action="ignore"):
        from newspaper import Article

    # Finding no article, it would settle for these.
    etree.strip_elements(page, "nav", "footer", "noscript", with_tail=False)
    # It is handed the page and no address, so it has nothing to fetch or follow.
    article = Article("", fetch_images=False, follow_meta_refresh=False)
    article.html = etree.tostring(page, encoding="unicode", method="html")
    try:
        article.parse()
    except ImportError:
        # Its word splitters for Chinese, Japanese, Thai and Indic scripts are optional packages.
        return []
    return [Passage(line) for line in article.text.split("\n") if line.strip()]
