"""PowerPoint files: each slide's title, text and speaker notes, with its number as the page."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.office.drawings import paragraphs_of
from gistmill_engine.readers.office.package import (
    Element,
    Package,
    attribute,
    damaged,
    local_name,
    opened,
)
from gistmill_engine.readers.office.slides import Bounds, Shape, add_slides, in_reading_order
from gistmill_engine.readers.passages import Passage, row_passages
from gistmill_shared.schemas.documents import BlockKind, Document
from gistmill_shared.schemas.options import Options

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("hdr", "ftr", "dt", "sldNum", "sldImg")
_TRUE, _FALSE = ("1", "true"), ("0", "false")

# The frames that each layout gives its placeholders, by their index.
_Layouts = dict[str, dict[str | None, Bounds | None]]


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    builder = DocumentBuilder()
    layouts: _Layouts = {}
    with opened(file, source.name, context) as package:
        main = package.main_part()
        links = package.links(main)
        listed = package.root(main).findall("{*}sldIdLst/{*}sldId")
        keys = [attribute(slide, "id") or "" for slide in listed]
        if not links.keys() >= set(keys):
            raise damaged(source.name)
        slides = (_Slide(package, links[key][1], layouts).passages() for key in keys)
        title = add_slides(builder, slides, len(keys), source.name, context)
        # A deck's stored title is usually its template's.
        details = package.details() | {"title": title}
    return builder.build(
        name=source.name, format="pptx", read_by="lxml", page_count=len(keys), **details
    )


class _Slide:
    def __init__(self, package: Package, part: str, layouts: _Layouts) -> None:
        self._package, self._part, self._layouts = package, part, layouts

    def passages(self) -> list[Passage]:
        slide = self._package.root(self._part)
        if slide.get("show") in _FALSE:
            return []
        passages = self._group(slide.find("{*}cSld/{*}spTree"), "item")
        if notes := self._linked("notesSlide"):
            for shape in self._package.root(notes).iter("{*}sp"):
                passages += self._shape(shape, "paragraph")
        return passages

    def _group(self, group: Element, kind: BlockKind) -> list[Passage]:
        children = () if group is None else group
        read = [(child, found) for child in children if (found := list(self._shape(child, kind)))]
        has_order = sum(found[0].kind != "heading" for _, found in read) > 1
        shapes = [Shape(found, self._frame(child) if has_order else None) for child, found in read]
        return in_reading_order(shapes)

    def _shape(self, shape: Element, kind: BlockKind) -> Iterator[Passage]:
        name = local_name(shape)
        if name == "AlternateContent":
            yield from self._group(shape.find("{*}Choice"), kind)
        elif name not in ("sp", "grpSp", "graphicFrame") or _is_hidden(shape):
            return
        elif name == "grpSp":
            yield from self._group(shape, kind)
        elif name == "sp":
            placeholder = _placeholder(shape)
            role = None if placeholder is None else placeholder.get("type")
            if role not in _FURNITURE:
                yield from paragraphs_of(shape, "heading" if role in _TITLES else kind)
        else:
            for row in shape.iter("{*}tr"):
                cells = row.iterfind("{*}tc")
                yield from row_passages([list(paragraphs_of(cell, kind)) for cell in cells])
            for diagram in shape.iter("{*}relIds"):
                if link := self._links.get(attribute(diagram, "dm") or ""):
                    yield from paragraphs_of(self._package.root(link[1]), kind)

    def _frame(self, shape: Element) -> Bounds | None:
        frame, placeholder = _own_frame(shape), _placeholder(shape)
        if frame or placeholder is None or not (layout := self._linked("slideLayout")):
            return frame
        if layout not in self._layouts:
            self._layouts[layout] = {}
            for part in filter(None, (self._package.linked(layout, "slideMaster"), layout)):
                for model in self._package.root(part).iter("{*}sp"):
                    if (slot := _placeholder(model)) is not None and (own := _own_frame(model)):
                        self._layouts[layout][slot.get("idx")] = own
        return self._layouts[layout].get(placeholder.get("idx"))

    @cached_property
    def _links(self) -> dict[str, tuple[str, str]]:
        return self._package.links(self._part)

    def _linked(self, kind: str) -> str | None:
        return next((part for found, part in self._links.values() if found == kind), None)


def _is_hidden(shape: Element) -> bool:
    return any(naming.get("hidden") in _TRUE for naming in islice(shape.iter("{*}cNvPr"), 1))


def _placeholder(shape: Element) -> Element:
    return next(shape[0].iter("{*}ph"), None) if len(shape) else None


def _own_frame(shape: Element) -> Bounds | None:
    place: Element = next(shape.iter("{*}xfrm"), None)
    try:
        corner, size = place[:2]
        return Bounds(
            *map(float, (corner.get("x"), corner.get("y"), size.get("cx"), size.get("cy")))
        )
    except (TypeError, ValueError):
        return None
