"""E-books: the chapters in reading order, with the imprint and the like set aside."""

import posixpath
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import webencodings

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.office.package import Element, Package, damaged, locked, opened
from gistmill_engine.readers.passages import Passage, add_passages, could_be_heading
from gistmill_engine.readers.web.looks import Looks, looks_in
from gistmill_engine.readers.web.markup import SIDE_MATTER, parse_html, stretches_of
from gistmill_engine.readers.web.shown import keep_shown
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    name, builder = source.name, DocumentBuilder()
    with opened(file, name, context) as package:
        listed = package.root("META-INF/container.xml").find(".//{*}rootfile")
        if listed is None:
            raise damaged(name)
        contents = listed.get("full-path", "")
        sheets: dict[str, Looks] = {}
        chapters = list(_chapters(package.root(contents), contents))
        encrypted = _encrypted(package)
        for number, (part, is_side_matter) in enumerate(chapters):
            context.progress("reading", number / len(chapters))
            if part in encrypted:
                raise locked(name)
            if part in package:
                page = parse_html(_text(package, part), name)
                keep_shown(page, _linked_looks(package, part, page, sheets))
                add_passages(builder, _passages(page, is_side_matter), name, context)
        details = package.details()
    return builder.build(name=name, format="epub", read_by="lxml", **details)


def _encrypted(package: Package) -> set[str]:
    listing = "META-INF/encryption.xml"
    entries = package.elements(listing, "CipherReference") if listing in package else ()
    return {unquote(entry.get("URI", "")) for entry in entries}


def _chapters(book: Element, contents: str) -> Iterator[tuple[str, bool]]:
    """Each part, and whether the book's guide says that it is no part of the work."""
    items = {item.get("id"): item for item in book.iterfind("{*}manifest/{*}item")}
    apart = {
        # An address with an anchor marks a place within a chapter.
        entry.get("href")
        for entry in book.iterfind("{*}guide/{*}reference")
        if SIDE_MATTER.search(entry.get("type", ""))
    }
    for key in dict.fromkeys(entry.get("idref") for entry in book.iterfind("{*}spine/{*}itemref")):
        if (item := items.get(key)) is not None and "image" not in item.get("media-type", ""):
            address = item.get("href", "")
            yield (
                _beside(contents, address),
                address in apart or "nav" in item.get("properties", ""),
            )


def _beside(part: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(address)))


def _text(package: Package, part: str) -> str:
    """The standard allows UTF-8, and UTF-16 with its mark."""
    return str(webencodings.decode(package.read(part), webencodings.UTF8)[0])


def _linked_looks(package: Package, part: str, page: Element, known: dict[str, Looks]) -> Looks:
    looks: Looks = {}
    for link in page.iter("link"):
        sheet = _beside(part, link.get("href", ""))
        if sheet.lower().endswith(".css") and sheet in package:
            if sheet not in known:
                known[sheet] = looks_in(_text(package, sheet))
            looks |= known[sheet]
    return looks


def _passages(page: Element, is_side_matter: bool) -> Iterator[Passage]:
    for passage, element, linked in stretches_of(page, "aside" if is_side_matter else "paragraph"):
        text, kind, _ = passage
        if kind == "paragraph" and could_be_heading(text) and _is_bold(element):
            yield Passage(text, "heading")
        elif kind != "heading" and linked > 0.9 and not _leads_outside(element):
            # A line of the contents.
            yield Passage(text, "aside")
        else:
            yield passage


def _is_bold(paragraph: Element) -> bool:
    runs = islice(paragraph, 9)
    is_marked = all(run.tag in ("b", "strong") and not (run.tail or "").strip() for run in runs)
    return is_marked and not (paragraph.text or "").strip()


def _leads_outside(paragraph: Element) -> bool:
    return "://" in next((link.get("href", "") for link in paragraph.iter("a")), "")
