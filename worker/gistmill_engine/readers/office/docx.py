"""Word files: the text that a reader sees, with tracked changes accepted."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.captions.subtitles import TIMING, add_subtitles, is_subtitles
from gistmill_engine.readers.captions.timestamps import STAMP
from gistmill_engine.readers.office.package import Element, Package, attribute, local_name, opened
from gistmill_engine.readers.passages import (
    Passage,
    add_passages,
    could_be_heading,
    is_short,
    row_passages,
    with_speakers,
)
from gistmill_engine.text.blocks import ends_sentence
from gistmill_shared.schemas.documents import BlockKind, Document
from gistmill_shared.schemas.options import Options

# Built-in styles keep their English names in the file, whatever language Word runs in.
_STYLES: dict[BlockKind, re.Pattern[str]] = {
    "aside": re.compile(r"toc|index|caption|bibliography|table of|html pre|(source )?code"),
    "heading": re.compile(r"heading|title|subtitle"),
    "item": re.compile(r"list"),
}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, ruby glosses, and the copy of a text box that is kept for old programs.
_UNSEEN = {"del", "moveFrom", "rt", "Fallback", "pPr", "sdtPr", "tblPr", "trPr", "tcPr"}
_OFF = ("0", "false", "off")

Styles = Mapping[str | None, BlockKind]


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    with opened(file, source.name, context) as package:
        part, details = package.main_part(), package.details()
        builder, read_by = DocumentBuilder(), "lxml"
        if options.reader == "auto":
            _add(builder, _body(package, part), source.name, context)
        if not builder.length:
            add_passages(builder, _docx2txt(package, part), source.name, context)
            read_by = "docx2txt"
        add_passages(builder, _notes(package, part), source.name, context)
    return with_speakers(builder.build(name=source.name, format="docx", read_by=read_by, **details))


def _add(builder: DocumentBuilder, body: Iterable[Passage], name: str, context: Context) -> None:
    for are_turns, passages in groupby(body, _is_turn):
        add = _add_turns if are_turns else add_passages
        add(builder, passages, name, context)


def _add_turns(
    builder: DocumentBuilder, passages: Iterable[Passage], name: str, context: Context
) -> None:
    turns = list(passages)
    if is_subtitles(captions := "\n\n".join(_as_caption(turn.text) for turn in turns)):
        add_subtitles(builder, captions)
    else:
        add_passages(builder, turns, name, context)


def _is_turn(passage: Passage) -> bool:
    """Teams exports a paragraph a turn: times, speaker and speech, or "Name  0:03" and speech."""
    opening, _, speech = passage.text.lstrip().partition("\n")
    stamp = speech and STAMP.match(opening)
    return bool(TIMING.match(opening) or (stamp and stamp["speaker"]))


def _as_caption(text: str) -> str:
    timing, *lines = text.lstrip().split("\n", 2)
    is_named = len(lines) == 2 and TIMING.match(timing)
    return f"{timing}\n<v {lines[0]}>{lines[1]}" if is_named else text


def _body(package: Package, part: str) -> Iterator[Passage]:
    styles = _styles(package, package.linked(part, "styles"))
    carried = ""
    for element in package.elements(part, "p", "tbl"):
        if next(element.iterancestors("{*}p", "{*}tbl"), None) is not None:
            continue
        if not _UNSEEN.intersection(map(local_name, element.iterancestors())):
            # A deleted paragraph mark joins its paragraph to the next.
            is_joined = element.find("{*}pPr/{*}rPr/{*}del") is not None
            for text, kind in _block(element, styles):
                text, carried = ("", carried + text) if is_joined else (carried + text, "")
                if text:
                    yield Passage(text, kind)
        # Dropping what has been read keeps memory flat however long the document is.
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]
    yield Passage(carried)


def _styles(package: Package, part: str | None) -> Styles:
    if part is None:
        return {}
    styles = {attribute(style, "styleId"): style for style in package.root(part).iter("{*}style")}
    kinds: dict[str | None, BlockKind] = {}
    for key, style in styles.items():
        parent = styles.get(attribute(style.find("{*}basedOn"), "val"))
        for ancestor in (style,) if parent is None else (style, parent):
            if kind := _kind_named(attribute(ancestor.find("{*}name"), "val")):
                kinds.setdefault(key, kind)
    return kinds


def _kind_named(style: str | None) -> BlockKind | None:
    return next((kind for kind, name in _STYLES.items() if name.match((style or "").lower())), None)


def _block(element: Element, styles: Styles) -> Iterator[Passage]:
    name = local_name(element)
    if name == "p":
        yield from _paragraph(element, styles)
    elif name == "tr":
        if element.find("{*}trPr/{*}del") is None:
            cells = (cell for cell in element.iter("{*}tc") if _row_of(cell) is element)
            yield from row_passages([list(_block(cell, styles)) for cell in cells])
    elif name not in _UNSEEN:
        for child in element:
            yield from _block(child, styles)


def _row_of(cell: Element) -> Element:
    return next(cell.iterancestors("{*}tr"))


def _paragraph(paragraph: Element, styles: Styles) -> Iterator[Passage]:
    parts: list[str] = []
    boxes: list[Element] = []
    _gather(paragraph, parts, boxes)
    if text := "".join(parts):
        yield Passage(text, _kind(paragraph, text, styles))
    for box in boxes:
        yield from _block(box, styles)


def _gather(element: Element, parts: list[str], boxes: list[Element]) -> None:
    for child in element:
        name = local_name(child)
        if name == "t":
            parts.append((child.text or "").replace("\n", " "))
        elif name == "rPr":
            if _is_on(child.find("{*}vanish")):
                return
        elif name in _CHARACTERS:
            parts.append(_CHARACTERS[name])
        elif name == "txbxContent":
            boxes.append(child)
        elif name not in _UNSEEN:
            _gather(child, parts, boxes)


def _is_on(switch: Element) -> bool:
    return switch is not None and attribute(switch, "val") not in _OFF


def _kind(paragraph: Element, text: str, styles: Styles) -> BlockKind:
    properties = {local_name(child): child for child in paragraph.iterfind("{*}pPr/*")}
    style = attribute(properties.get("pStyle"), "val")
    kind = styles.get(style) or (_kind_named(style) if style else None)
    # Contracts set whole numbered clauses in heading styles.
    if (
        kind == "heading"
        and ends_sentence(text)
        and text.rstrip()[-1] != "?"
        and not is_short(text)
    ):
        return "paragraph"
    if kind:
        return kind
    if could_be_heading(text) and _is_bold(paragraph):
        return "heading"
    return "item" if "numPr" in properties else "paragraph"


def _is_bold(paragraph: Element) -> bool:
    runs = (run for run in paragraph.iter("{*}r") if run.findtext("{*}t", "").strip())
    return all(_is_on(run.find("{*}rPr/{*}b")) for run in runs)


def _notes(package: Package, part: str) -> Iterator[Passage]:
    for kind, target in package.links(part).values():
        if kind in ("footnotes", "endnotes"):
            yield from (Passage(text, "aside") for text, _ in _block(package.root(target), {}))


def _docx2txt(package: Package, part: str) -> Iterator[Passage]:
    """Given only the main part and cleared of unseen text, which it would otherwise mix in."""
    from docx2txt.docx2txt import nsmap, xml2text
    from lxml import etree

    root = package.root(part)
    etree.strip_elements(root, *(f"{{*}}{name}" for name in _UNSEEN))
    for run in root.xpath("//*[*[local-name()='rPr']/*[local-name()='vanish']]"):
        if _is_on(run.find("{*}rPr/{*}vanish")):
            run.clear()
    # It knows the Transitional namespace alone.
    xml = etree.tostring(root).replace(etree.QName(root).namespace.encode(), nsmap["w"].encode())
    return map(Passage, xml2text(xml).split("\n\n"))
