"""The passages of a Word file's paragraphs and tables."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.formulas import linear, linear_field
from gistmill_engine.readers.office.drawings import paragraphs_of
from gistmill_engine.readers.office.package import Element, Package, attribute, local_name
from gistmill_engine.readers.office.word_styles import Settings, WordStyles, is_on, look_of
from gistmill_engine.readers.passages import (
    Passage,
    could_be_heading,
    heading,
    row_passages,
)
from gistmill_engine.readers.runs import Look, marked, settled

# Deleted text, ruby glosses, and the copy of a text box that is kept for old programs.
UNSEEN = {"del", "moveFrom", "rt", "Fallback", "pPr", "sdtPr", "tblPr", "trPr", "tcPr"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# The signs of the Symbol font that a number's meaning hangs on.
_SYMBOLS = dict(zip("2d 6d a3 b0 b1 b3 b4 b8 b9 bb".split(), "−µ≤°±≥×÷≠≈", strict=True))
# The fields and content controls of Word's, Zotero's, EndNote's, Mendeley's and Citavi's lists.
_BIBLIOGRAPHY = lazy("bibliograph", re.IGNORECASE)
_BIBLIOGRAPHY_FIELD = lazy(r" *(?:BIBLIOGRAPHY|ADDIN (?:\w* ?Bibliography|ZOTERO_BIBL|EN\.REF))")
_LONGEST_CODE = 300


@dataclass(slots=True)
class _Gathered:
    """What a paragraph holds."""

    settings: Settings
    parts: list[str]
    insets: list[Element] = field(default_factory=list)


class Body:
    def __init__(
        self, package: Package, part: str, embedded: Callable[[str], Iterable[Passage]]
    ) -> None:
        """`embedded` reads a part that is a whole file of another format."""
        self._package, self._part, self._embedded = package, part, embedded
        self.links = package.links(part)
        styles = next((target for kind, target in self.links.values() if kind == "styles"), None)
        self.styles = WordStyles(package.elements(styles, "style") if styles else ())
        self.title: str | None = None
        # The code of each field that is open. One may span paragraphs.
        self._fields: list[str] = []
        # The start of the next paragraph.
        self._carried: list[str] = []

    def passages(self) -> Iterator[Passage]:
        for element in self._package.elements(self._part, "p", "tbl", "altChunk"):
            around = () if local_name(element.getparent()) == "body" else element.iterancestors()
            outers = [(local_name(outer), outer) for outer in around]
            if any(name in ("p", "tbl") for name, _ in outers):
                continue
            if not any(name in UNSEEN or _is_prompt(name, outer) for name, outer in outers):
                is_cited = any(name == "sdt" and _is_bibliography(outer) for name, outer in outers)
                for text, kind, level in self.block(element):
                    yield Passage(text, "aside" if is_cited and kind != "heading" else kind, level)
            # Dropping what has been read keeps memory flat however long the document is.
            element.clear()
            while (before := element.getprevious()) is not None and local_name(before) != "sdtPr":
                element.getparent().remove(before)
        yield Passage(settled("".join(self._carried)))

    def block(self, element: Element) -> Iterator[Passage]:
        name = local_name(element)
        if name == "p":
            yield from self._paragraph(element)
        elif name == "tr":
            if element.find("{*}trPr/{*}del") is None:
                cells = (cell for cell in element.iter("{*}tc") if _row_of(cell) is element)
                yield from row_passages([list(self.block(cell)) for cell in cells])
        elif name == "altChunk":
            if link := self.links.get(attribute(element, "id") or ""):
                yield from self._embedded(link[1])
        elif name == "relIds":
            if link := self.links.get(attribute(element, "dm") or ""):
                yield from paragraphs_of(self._package.root(link[1]), "item")
        elif name not in UNSEEN and not _is_prompt(name, element):
            for child in element:
                yield from self.block(child)

    def _paragraph(self, paragraph: Element) -> Iterator[Passage]:
        first = next(iter(paragraph), None)
        has_properties = first is not None and first.tag.endswith("}pPr")
        properties = {local_name(child): child for child in paragraph[0]} if has_properties else {}
        style = attribute(properties.get("pStyle"), "val")
        found = _Gathered(self.styles.settings(style) if style else {}, self._carried)
        is_cited = self._is_in_bibliography()
        self._gather(paragraph, found)
        self._carried = found.parts if _joins_the_next(properties) else []
        if not self._carried and (text := settled("".join(found.parts))):
            role, level = self.styles.role(style) if style else (None, None)
            if is_cited or self._is_in_bibliography():
                yield Passage(text, "aside")
            elif role == "heading":
                self.title = self.title or (text if level == 0 else None)
                yield heading(text, level)
            elif not role and could_be_heading(text) and _is_bold(paragraph):
                yield Passage(text, "heading")
            else:
                yield Passage(text, role or ("item" if "numPr" in properties else "paragraph"))
        for inset in found.insets:
            yield from self.block(inset)

    def _gather(self, element: Element, found: _Gathered) -> None:
        look: Look = look_of(found.settings) if found.settings else "plain"
        for child in element:
            name = child.tag.rpartition("}")[2]
            if name == "t":
                found.parts.append(marked((child.text or "").replace("\n", " "), look))
            elif name == "r":
                self._gather(child, found)
            elif name == "rPr":
                look = self.styles.look(child, found.settings)
            elif name in ("fldChar", "instrText"):
                self._field(child, found)
            elif name in UNSEEN or (look == "unseen" and local_name(element) == "r"):
                continue
            elif name in _CHARACTERS:
                found.parts.append(_CHARACTERS[name])
            elif name in ("txbxContent", "relIds"):
                found.insets.append(child)
            elif name == "oMath":
                found.parts.append(linear(child))
            elif name == "sym":
                found.parts.append(marked(_symbol(child), look))
            elif not _is_prompt(name, child):
                self._gather(child, found)

    def _field(self, mark: Element, found: _Gathered) -> None:
        step = attribute(mark, "fldCharType")
        if step == "begin":
            self._fields.append("")
            found.parts.append(_chosen(mark.find("{*}ffData/{*}ddList")))
        elif step == "end" and self._fields:
            found.parts.append(linear_field(self._fields.pop()))
        elif not step and self._fields:
            self._fields[-1] = (self._fields[-1] + (mark.text or ""))[:_LONGEST_CODE]

    def _is_in_bibliography(self) -> bool:
        return bool(self._fields) and any(map(_BIBLIOGRAPHY_FIELD.match, self._fields[-3:]))


def _joins_the_next(properties: dict[str, Element]) -> bool:
    """A drop cap is a paragraph of its own, and a deleted paragraph mark parts nothing."""
    if attribute(properties.get("framePr"), "dropCap") in ("drop", "margin"):
        return True
    return "rPr" in properties and next(properties["rPr"].iter("{*}del"), None) is not None


def _is_prompt(name: str, element: Element) -> bool:
    """A form's box that was left empty, and still says "Click here to enter text"."""
    return name == "sdt" and is_on(element.find("{*}sdtPr/{*}showingPlcHdr"))


def _is_bibliography(control: Element) -> bool:
    marks = control.iterfind("{*}sdtPr//*")
    return any(
        _BIBLIOGRAPHY.search(f"{mark.tag} {attribute(mark, 'val')}"[-200:]) for mark in marks
    )


def _chosen(menu: Element) -> str:
    if menu is None:
        return ""
    entries = {str(n): attribute(e, "val") for n, e in enumerate(menu.iterfind("{*}listEntry"))}
    return entries.get(attribute(menu.find("{*}result"), "val") or "0") or ""


def _symbol(symbol: Element) -> str:
    code = (attribute(symbol, "char") or "")[-2:].lower()
    return _SYMBOLS.get(code, "") if attribute(symbol, "font") == "Symbol" else ""


def _row_of(cell: Element) -> Element:
    return next(cell.iterancestors("{*}tr"))


def _is_bold(paragraph: Element) -> bool:
    runs = (run for run in paragraph.iter("{*}r") if run.findtext("{*}t", "").strip())
    return all(is_on(run.find("{*}rPr/{*}b")) for run in runs)
