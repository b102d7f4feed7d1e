"""RTF, DOC, PPT and spreadsheets, through anydoc.

Only its native functions are called, which have no way to the network. Never call `to_markdown`
or `to_markdown_bytes`: they are the ones that can send a file to its maker's service.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import anydoc

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.formulas import linear_tex
from gistmill_engine.readers.office.package import damaged, locked, opened
from gistmill_engine.readers.office.restyling import TITLE_LEVEL, Restyled, doc, ppt, rtf, sheets
from gistmill_engine.readers.passages import (
    Passage,
    add_passages,
    could_be_heading,
    heading,
    row_passages,
)
from gistmill_engine.readers.runs import marked, settled
from gistmill_engine.readers.tables.columns import Row
from gistmill_engine.readers.tables.rows import read_rows
from gistmill_engine.readers.tables.workbooks import Sheet, main_table
from gistmill_engine.readers.titles import with_title
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import BlockKind, Document
from gistmill_shared.schemas.options import Options

_SPREADSHEETS = ("xlsx", "ods")
_RESTYLERS: dict[str, Callable[[bytes], Restyled]] = {
    "rtf": rtf.restyled,
    "doc": doc.restyled,
    "ppt": ppt.restyled,
}
# What PPT files hold in place of a slide's number.
_SLIDE_NUMBER = "*"
# Stream names in a compound file's directory, which is in UTF-16.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_DOCUMENT_STREAMS = [name.encode("utf-16-le") for name in ("WordDocument", "PowerPoint Document")]


def format_within(file: Path, name: str, context: Context) -> str:
    format = anydoc.format_from_bytes(data := file.read_bytes())
    if "__properties_version1.0".encode("utf-16-le") in data and format is None:
        return "outlook"
    return "spreadsheet" if format == "xlsx" else "office"


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    data = file.read_bytes()
    details: dict[str, Any] = {}
    if data.startswith(b"PK"):
        with opened(file, source.name, context) as package:
            details, data = package.details(), sheets.restyled(package, data)
    elif b"{\\rtf" in data[:100]:
        data = data[data.index(b"{\\rtf") :]
    format = anydoc.format_from_bytes(data)
    if format in _SPREADSHEETS:
        found = _sheets(_convert(data, format, source.name))
        table, details["warnings"] = main_table(found, source.name, options.column)
        builder = read_rows(table, source, options)
        return builder.build(name=source.name, format=format, read_by="anydoc", **details)
    builder, walk = DocumentBuilder(), _Walk(format)
    add_passages(builder, walk.through(data, source.name), source.name, context)
    document = builder.build(name=source.name, format=format, read_by="anydoc", **details)
    return with_title(document, walk.title)


def rtf_passages(data: bytes, name: str) -> Iterator[Passage]:
    return _Walk("rtf").through(data, name)


def _convert(data: bytes, format: anydoc.Format | None, name: str) -> anydoc.Document:
    try:
        return anydoc.to_document(data, format)
    except anydoc.ResourceLimitError as error:
        message = f"{name} unpacks to more than can be read ({error.limit}). Split it."
        raise GistmillError("too_large", message) from error
    except anydoc.ConvertError as error:
        if isinstance(error, anydoc.EncryptedError) or _ENCRYPTED in data:
            raise locked(name) from error
        is_cut = not format and any(stream in data for stream in _DOCUMENT_STREAMS)
        if isinstance(error, anydoc.UnsupportedError) and not is_cut:
            message = f"{name} is damaged, or is a kind of office file that cannot be read."
            raise GistmillError(
                "unsupported_format", f"{message} Save it as DOCX or PDF."
            ) from error
        raise damaged(name) from error


def _sheets(workbook: anydoc.Document) -> list[Sheet]:
    return [
        Sheet(len(grid), _rows(grid))
        for block in workbook.blocks
        if block.table and (grid := block.table.grid)
    ]


def _rows(grid: Iterable[Iterable[anydoc.CellSlot]]) -> Iterator[Row]:
    walk = _Walk(None)
    for slots in grid:
        row = [" ".join(own.text for own in walk.cell(slot, "paragraph")) for slot in slots]
        if any(row):
            yield row


class _Walk:
    def __init__(self, format: anydoc.Format | None) -> None:
        self._format = format
        self._italic_is_raised = False
        self._restore: Callable[[str], str] = str
        self.title: str | None = None

    def through(self, data: bytes, name: str) -> Iterator[Passage]:
        restyle = _RESTYLERS.get(self._format or "", Restyled)
        data, self._italic_is_raised, self._restore = restyle(data)
        converted = _convert(data, self._format, name)
        yield from self._passages(converted.blocks, "paragraph")
        for note in converted.notes:
            yield from self._passages(note.blocks, "aside")

    def cell(self, slot: anydoc.CellSlot, kind: BlockKind) -> list[Passage]:
        return list(self._passages(cell.blocks, kind)) if (cell := slot.cell) else []

    def _passages(self, blocks: Iterable[anydoc.Block], kind: BlockKind) -> Iterator[Passage]:
        for block in blocks:
            if content := block.content:
                text = settled(self._text(content))
                if block.kind == "heading":
                    is_title = block.level == TITLE_LEVEL and not self.title
                    self.title = text if is_title else self.title
                    yield heading(text, 0 if is_title else block.level)
                elif kind == "paragraph" and could_be_heading(text) and _is_bold(content):
                    yield Passage(text, "heading")
                elif text != _SLIDE_NUMBER:
                    yield Passage(text, "aside" if _is_link(content) else kind)
            elif listing := block.list:
                for item in listing.items:
                    yield from self._passages(item.blocks, "aside" if kind == "aside" else "item")
            elif table := block.table:
                for row in table.grid:
                    yield from row_passages([self.cell(slot, kind) for slot in row])
            elif block.text:
                yield Passage(block.text, "aside")
            else:
                yield from self._passages(block.blocks or [], kind)

    def _text(self, content: Iterable[anydoc.Inline]) -> str:
        return self._restore("".join(map(self._run, content)))

    def _run(self, inline: anydoc.Inline) -> str:
        if not (text := inline.text):
            return "\n" if inline.kind == "line_break" else self._text(inline.content or [])
        if not (style := inline.style):
            return linear_tex(text)
        if style.strike:
            return ""
        return marked(text, "raised") if self._italic_is_raised and style.italic else text


def _is_bold(content: Iterable[anydoc.Inline]) -> bool:
    return all(inline.style and inline.style.bold for inline in content if _is_shown(inline))


def _is_link(content: Iterable[anydoc.Inline]) -> bool:
    """Whether a paragraph only points elsewhere in the file, as a line of the contents does."""
    targets = (inline.target for inline in content if _is_shown(inline))
    return all(target and target.kind != "external" for target in targets)


def _is_shown(inline: anydoc.Inline) -> bool:
    return bool((inline.text or "").strip() or inline.content)
