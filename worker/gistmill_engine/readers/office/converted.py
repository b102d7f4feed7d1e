"""ODT, EPUB, RTF, DOC, other presentations and spreadsheets, through anydoc.

Only its native functions are called, which have no way to the network. Never call `to_markdown`
or `to_markdown_bytes`: they are the ones that can send a file to its maker's service.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import anydoc

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.office.package import damaged, opened
from gistmill_engine.readers.passages import (
    Passage,
    add_passages,
    could_be_heading,
    row_passages,
    with_speakers,
)
from gistmill_engine.readers.tables.columns import Table
from gistmill_engine.readers.tables.rows import read_rows
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import BlockKind, Document
from gistmill_shared.schemas.options import Options

_SPREADSHEETS = ("xlsx", "ods")
# What PPT and ODP files hold in place of a slide's number.
_SLIDE_NUMBERS = ("*", "<number>")
# Stream names in a compound file's directory, which is in UTF-16.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_DOCUMENT_STREAMS = [name.encode("utf-16-le") for name in ("WordDocument", "PowerPoint Document")]


def format_within(file: Path, name: str, context: Context) -> str:
    return "spreadsheet" if anydoc.format_from_bytes(file.read_bytes()) == "xlsx" else "office"


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    data = file.read_bytes()
    details: dict[str, Any] = {}
    if data.startswith(b"PK"):
        with opened(file, source.name, context) as package:
            details = package.details()
    elif b"{\\rtf" in data[:100]:
        data = data[data.index(b"{\\rtf") :]
    format = anydoc.format_from_bytes(data)
    converted = _convert(data, format, source.name)
    if format in _SPREADSHEETS:
        builder = read_rows(_longest_sheet(converted, options), source, options)
    else:
        builder = DocumentBuilder()
        add_passages(builder, _passages(converted.blocks, "paragraph"), source.name, context)
        for note in converted.notes:
            add_passages(builder, _passages(note.blocks, "aside"), source.name, context)
    return with_speakers(
        builder.build(name=source.name, format=format, read_by="anydoc", **details)
    )


def _convert(data: bytes, format: anydoc.Format | None, name: str) -> anydoc.Document:
    try:
        return anydoc.to_document(data, format)
    except anydoc.ResourceLimitError as error:
        message = f"{name} unpacks to more than can be read ({error.limit}). Split it."
        raise GistmillError("too_large", message) from error
    except anydoc.ConvertError as error:
        if isinstance(error, anydoc.EncryptedError) or _ENCRYPTED in data:
            message = f"{name} is locked, and `password` opens only PDFs. Send an unlocked copy."
            raise GistmillError("password_required", message) from error
        is_cut = not format and any(stream in data for stream in _DOCUMENT_STREAMS)
        if isinstance(error, anydoc.UnsupportedError) and not is_cut:
            message = f"{name} is damaged, or is a kind of office file that cannot be read."
            raise GistmillError(
                "unsupported_format", f"{message} Save it as DOCX or PDF."
            ) from error
        raise damaged(name) from error


def _longest_sheet(converted: anydoc.Document, options: Options) -> Table:
    grids = [block.table.grid for block in converted.blocks if block.table]
    rows = [
        [" ".join(passage.text for passage in _cell(slot, "paragraph")) for slot in row]
        for row in max(grids, key=len, default=[])
    ]
    return Table.of([row for row in rows if any(row)], options.column)


def _cell(slot: anydoc.CellSlot, kind: BlockKind) -> list[Passage]:
    return list(_passages(slot.cell.blocks, kind)) if slot.cell else []


def _passages(blocks: Iterable[anydoc.Block], kind: BlockKind) -> Iterator[Passage]:
    for block in blocks:
        if content := block.content:
            text = _text(content)
            if block.kind == "heading" or (kind == "paragraph" and _is_bold_label(content, text)):
                yield Passage(text, "heading")
            elif text not in _SLIDE_NUMBERS:
                yield Passage(text, "aside" if _is_link(content) else kind)
        elif listing := block.list:
            for item in listing.items:
                yield from _passages(item.blocks, "aside" if kind == "aside" else "item")
        elif table := block.table:
            for row in table.grid:
                yield from row_passages([_cell(slot, kind) for slot in row])
        elif block.text:
            yield Passage(block.text, "aside")
        else:
            yield from _passages(block.blocks or [], kind)


def _is_bold_label(content: Iterable[anydoc.Inline], text: str) -> bool:
    shown = (inline for inline in content if (inline.text or "").strip() or inline.content)
    return could_be_heading(text) and all(inline.style and inline.style.bold for inline in shown)


def _is_link(content: Iterable[anydoc.Inline]) -> bool:
    """Whether a paragraph only points elsewhere in the file, as a line of the contents does."""
    shown = [inline for inline in content if _text([inline]).strip()]
    return all(inline.target and inline.target.kind != "external" for inline in shown)


def _text(content: Iterable[anydoc.Inline]) -> str:
    return "".join(
        "\n" if inline.kind == "line_break" else inline.text or _text(inline.content or [])
        for inline in content
    )
