"""PowerPoint files: each slide's title, text and speaker notes, with its number as the page."""

from collections.abc import Iterator
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import limits
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.office.package import (
    Element,
    Package,
    attribute,
    damaged,
    local_name,
    opened,
)
from gistmill_engine.readers.passages import Passage, add_passages, row_passages
from gistmill_shared.schemas.documents import BlockKind, Document
from gistmill_shared.schemas.options import Options

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("hdr", "ftr", "dt", "sldNum", "sldImg")


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    builder = DocumentBuilder()
    title = None
    with opened(file, source.name, context) as package:
        main = package.main_part()
        links = package.links(main)
        slides = package.root(main).findall("{*}sldIdLst/{*}sldId")
        if len(slides) > context.settings.max_pages:
            measure = f"has over {context.settings.max_pages:,} slides"
            raise limits.too_large(source.name, measure, "max_pages")
        for number, slide in enumerate(slides, 1):
            context.progress("reading", number / len(slides))
            link = links.get(attribute(slide, "id") or "")
            if link is None:
                raise damaged(source.name)
            passages = list(_slide(package, link[1]))
            if number == 1:
                title = next((text for text, kind in passages if kind == "heading"), None)
            builder.start_page(number)
            add_passages(builder, passages, source.name, context)
        # A deck's stored title is usually its template's.
        details = package.details() | {"title": title}
    return builder.build(
        name=source.name, format="pptx", read_by="lxml", page_count=len(slides), **details
    )


def _slide(package: Package, part: str) -> Iterator[Passage]:
    slide = package.root(part)
    if slide.get("show") in ("0", "false"):
        return
    yield from sorted(_shapes(slide, "item"), key=lambda passage: passage.kind != "heading")
    links = package.links(part).values()
    for diagram in (target for kind, target in links if kind == "diagramData"):
        yield from _paragraphs(package.root(diagram), "item")
    for notes in (target for kind, target in links if kind == "notesSlide"):
        yield from _shapes(package.root(notes), "paragraph")


def _shapes(element: Element, kind: BlockKind) -> Iterator[Passage]:
    for child in element:
        name = local_name(child)
        if name == "sp":
            placeholder = child.find("{*}nvSpPr/{*}nvPr/{*}ph")
            role = None if placeholder is None else placeholder.get("type")
            if role not in _FURNITURE:
                yield from _paragraphs(child, "heading" if role in _TITLES else kind)
        elif name == "tr":
            cells = child.iterfind("{*}tc")
            yield from row_passages([list(_paragraphs(cell, kind)) for cell in cells])
        elif name != "Fallback":
            yield from _shapes(child, kind)


def _paragraphs(element: Element, kind: BlockKind) -> Iterator[Passage]:
    for paragraph in element.iter("{*}p"):
        parts = paragraph.iter("{*}t", "{*}br")
        text = "".join("\n" if local_name(part) == "br" else part.text or "" for part in parts)
        if text.strip():
            yield Passage(text, kind)
