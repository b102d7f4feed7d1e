"""OpenDocument text and presentations: what LibreOffice shows of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.patterns import lazy
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.formulas import linear
from gistmill_engine.readers.office.open_styles import OpenStyles
from gistmill_engine.readers.office.package import (
    Element,
    Package,
    attribute,
    local_name,
    locked,
    opened,
)
from gistmill_engine.readers.office.slides import Bounds, Shape, add_slides, in_reading_order
from gistmill_engine.readers.passages import (
    Passage,
    add_passages,
    could_be_heading,
    heading,
    row_passages,
)
from gistmill_engine.readers.runs import Look, marked, settled
from gistmill_engine.readers.titles import with_title
from gistmill_shared.schemas.documents import BlockKind, Document
from gistmill_shared.schemas.options import Options

_UNSEEN = frozenset(
    """
    tracked-changes annotation ruby-text note-citation page-number script forms title desc number
    hidden-paragraph binary-data
    """.split()
)
_INDEXES = ("table-of-content", "bibliography", "-index")
_CHARACTERS = {"s": " ", "tab": "\t", "line-break": "\n"}
_HIDING = (("display", "none"), ("display", "printer"), ("is-hidden", "true"))
_FURNITURE = ("header", "footer", "date-time", "page-number")
_BIBLIOGRAPHY = lazy(r"ZOTERO_BIBL|CSL_BIBLIOGRAPHY|JR_bib|Mendeley Bibliography")
_LENGTH = lazy(r"(-?\d+\.?\d*)(cm|mm|in|pt)")
_POINTS = {"cm": 28.35, "mm": 2.835, "in": 72, "pt": 1}


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    name, builder = source.name, DocumentBuilder()
    with opened(file, name, context) as package:
        if _is_locked(package):
            raise locked(name)
        content, details = _Content(package), package.details()
        if b"presentation" in package.read("mimetype"):
            pages = content.pages()
            slides = map(content.slide, pages)
            details["title"] = add_slides(builder, slides, len(pages), name, context) or ""
            return builder.build(
                name=name, format="odp", read_by="lxml", page_count=len(pages), **details
            )
        add_passages(builder, content.passages(), name, context)
        add_passages(builder, content.notes, name, context)
    document = builder.build(name=name, format="odt", read_by="lxml", **details)
    return with_title(document, content.title)


def _is_locked(package: Package) -> bool:
    manifest = "META-INF/manifest.xml"
    return manifest in package and b"encryption-data" in package.read(manifest)


@dataclass(slots=True)
class _Gathered:
    """What a paragraph holds."""

    parts: list[str] = field(default_factory=list)
    insets: list[Element] = field(default_factory=list)
    is_bold: bool = True
    is_hidden: bool = False

    def add(self, text: str | None, look: Look, is_bold: bool) -> None:
        if text:
            self.parts.append(marked(text.replace("\n", " "), look))
            self.is_bold = self.is_bold and (is_bold or text.isspace())


class _Content:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._styles = OpenStyles(package)
        self.notes: list[Passage] = []
        self.title: str | None = None

    def passages(self) -> Iterator[Passage]:
        for element in self._package.elements("content.xml", "automatic-styles", "text", "p", "h"):
            parent = element.getparent()
            if local_name(element) == "automatic-styles":
                self._styles.add(element)
            elif local_name(parent) == "text":
                # Dropping what has been read keeps memory flat however long the document is.
                while (before := element.getprevious()) is not None:
                    yield from self._block(before, "paragraph")
                    parent.remove(before)
            elif local_name(element) == "text" and local_name(parent) == "body":
                yield from self._blocks(element, "paragraph")

    def pages(self) -> list[Element]:
        root = self._package.root("content.xml")
        for styles in root.iterfind("{*}automatic-styles"):
            self._styles.add(styles)
        return list(root.iterfind("{*}body/*/{*}page"))

    def slide(self, page: Element) -> list[Passage]:
        if self._styles.of(page).look == "unseen":
            return []
        shapes = [
            Shape(passages, _frame(shape))
            for shape in page
            if local_name(shape) != "notes" and (passages := list(self._block(shape, "item")))
        ]
        return [*in_reading_order(shapes), *self._blocks(page.iterfind("{*}notes"), "paragraph")]

    def _blocks(self, elements: Iterable[Element], kind: BlockKind) -> Iterator[Passage]:
        for element in elements:
            if len(element) or element.text:
                yield from self._block(element, kind)

    def _block(self, element: Element, kind: BlockKind) -> Iterator[Passage]:
        name = local_name(element)
        if name in ("p", "h"):
            yield from self._paragraph(element, kind, name == "h")
        elif name in ("list", "list-item"):
            yield from self._blocks(element, "item" if kind == "paragraph" else kind)
        elif name == "table-row":
            yield from row_passages([list(self._blocks(cell, kind)) for cell in element])
        elif not (name in _UNSEEN or name.endswith("-source") or _is_hidden(element)):
            if attribute(element, "class") == "title":
                kind = "heading"
            elif name.endswith(_INDEXES) or _BIBLIOGRAPHY.search(attribute(element, "name") or ""):
                kind = "aside"
            yield from self._blocks(element, kind)

    def _paragraph(
        self, paragraph: Element, kind: BlockKind, is_heading: bool
    ) -> Iterator[Passage]:
        style = self._styles.of(paragraph)
        found = _Gathered()
        self._gather(paragraph, style.look, style.is_bold, found)
        if not found.is_hidden and (text := settled("".join(found.parts))).strip():
            if style.role == "title":
                self.title = self.title or text
            if kind == "aside" or style.role == "aside":
                yield Passage(text, "aside")
            elif is_heading or style.role:
                level = (attribute(paragraph, "outline-level") or "")[:2]
                yield heading(
                    text, 0 if style.role == "title" else int(level) if level.isdecimal() else None
                )
            else:
                is_label = kind == "paragraph" and found.is_bold and could_be_heading(text)
                yield Passage(text, "heading" if is_label else kind)
        yield from self._blocks(found.insets, kind)

    def _gather(self, element: Element, look: Look, is_bold: bool, found: _Gathered) -> None:
        found.add(element.text, look, is_bold)
        for child in element:
            name = local_name(child)
            if name == "span":
                style = self._styles.of(child)
                inner = look if style.look == "plain" or look == "unseen" else style.look
                self._gather(child, inner, is_bold or style.is_bold, found)
            elif name == "hidden-paragraph":
                found.is_hidden = _is_hidden(child)
            elif look == "unseen" or name in _UNSEEN:
                pass
            elif name in _CHARACTERS:
                found.parts.append(_CHARACTERS[name])
            elif name == "note":
                self.notes += self._blocks(child, "aside")
            elif "drawing" in child.tag:
                found.parts += map(linear, self._formulas(child))
                found.insets.append(child)
            elif not _is_hidden(child):
                self._gather(child, look, is_bold, found)
            found.add(child.tail, look, is_bold)

    def _formulas(self, frame: Element) -> Iterator[Element]:
        for inset in frame.iterfind("{*}object"):
            part = f"{(attribute(inset, 'href') or '').removeprefix('./')}/content.xml"
            if part in self._package and self._package.root_name(part) == "math":
                yield self._package.root(part)
            yield from inset.iterfind("{*}math")


def _is_hidden(element: Element) -> bool:
    """A section, a shape or a field that is set not to show, or a slide's footer."""
    for key, value in element.items():
        name = key.rpartition("}")[2]
        if (name, value) in _HIDING or (name == "class" and value in _FURNITURE):
            return True
    return False


def _frame(shape: Element) -> Bounds | None:
    """A group has none of its own, and stands where its first shape does."""
    for placed in shape.iter():
        lengths = [
            _LENGTH.match(attribute(placed, side) or "") for side in ("x", "y", "width", "height")
        ]
        if all(lengths):
            return Bounds(*(float(found[1]) * _POINTS[found[2]] for found in lengths if found))
    return None
