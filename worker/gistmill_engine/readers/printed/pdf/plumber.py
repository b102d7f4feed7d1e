"""A page's lines from pdfplumber, the second reader."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import Any

import pdfplumber
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from gistmill_engine.overrides import overriding
from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.glyphs import RIGHT_TO_LEFT, bidirectional_line
from gistmill_engine.readers.printed.layout.lines import GONE, Line, line_of, mend_lines, style_of
from gistmill_engine.readers.printed.layout.raised import shifted
from gistmill_engine.readers.printed.pdf.drawing import Drawing
from gistmill_shared.errors import GistmillError

_UNMAPPED = lazy(r"\(cid:(\d+)\)")


class SecondReader:
    """Opens the file when its first page is asked for."""

    def __init__(self, file: Path, name: str, password: str | None) -> None:
        self._file, self._name, self._password = file, name, password
        self._open = ExitStack()

    def close(self) -> None:
        self._open.close()

    def lines(self, index: int, drawing: Drawing | None) -> list[Line]:
        log = logging.getLogger("pdfminer")
        try:
            # It logs a line for each oddity in a file, which is of no use to whoever sent it.
            with overriding(log.name, lambda: log.level, log.setLevel, logging.ERROR):
                pages = self._pdf.pages[index : index + 1]
                return _lines(pages[0], drawing) if pages else []
        except (MalformedPDFException, PdfminerException) as error:
            message = f"pdfplumber cannot read {self._name}. Export it again, or try `reader=ocr`."
            raise GistmillError("corrupt_file", message) from error

    @cached_property
    def _pdf(self) -> Any:
        stream = self._open.enter_context(self._file.open("rb"))
        return self._open.enter_context(pdfplumber.open(stream, password=self._password))


def _lines(page: Any, drawing: Drawing | None) -> list[Line]:
    with closing(page):
        _correct(page.chars, drawing)
        # With its defaults it reads straight across columns, and misses narrow spaces.
        words = page.extract_words(use_text_flow=True, x_tolerance_ratio=0.15, return_chars=True)
        return mend_lines(_line(row) for row in _rows(words))


def _correct(glyphs: list[dict[str, Any]], drawing: Drawing | None) -> None:
    base, unseen = None, drawing.unseen_areas() if drawing else []
    for glyph in glyphs:
        size, baseline = glyph["size"], glyph["matrix"][5]
        rules = drawing.rules_through(baseline, size) if drawing and glyph["text"] != " " else []
        text = glyph["text"]
        middle = (glyph["x0"] + glyph["x1"]) / 2
        is_unseen = any(area.holds(middle, baseline + 0.1 * size) for area in unseen)
        if (is_unseen and text != " ") or any(rule.left <= middle <= rule.right for rule in rules):
            glyph["text"] = GONE
        elif base and abs(glyph["x0"] - base["x1"]) < 3 * base["size"]:
            glyph["text"] = shifted(text, size, -baseline, base["size"], -base["matrix"][5])
        if base and glyph["text"] not in (text, GONE):
            # So that it stays in its word.
            glyph["top"], glyph["doctop"] = base["top"], base["doctop"]
        elif text not in ",/" or not base:
            base = glyph


def _rows(words: list[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    upright = [word for word in words if word["upright"]]
    row: list[dict[str, Any]] = []
    for word in upright if 2 * len(upright) > len(words) else words:
        if row and abs(word["bottom"] - row[-1]["bottom"]) > 0.5 * row[-1]["height"]:
            yield row
            row = []
        row.append(word)
    if row:
        yield row


def _line(row: list[dict[str, Any]]) -> Line:
    if any(RIGHT_TO_LEFT.search(word["text"]) for word in row):
        glyphs = [_piece(glyph, glyph) for word in row for glyph in word["chars"] if glyph["text"]]
        return bidirectional_line(glyphs)
    return line_of([_piece(word, word["chars"][0]) for word in row])


def _piece(found: dict[str, Any], glyph: dict[str, Any]) -> Line:
    # As in PDFium, a glyph with no meaning on record is taken by its code.
    text = _UNMAPPED.sub(lambda code: chr(min(int(code[1]), 0xFFFD)), found["text"]) or "\0"
    size = glyph["size"] if glyph["size"] > 2 else 2 * (found["x1"] - found["x0"]) / len(text)
    style = style_of(str(glyph["fontname"]))
    return Line(text, found["x0"], found["x1"], found["bottom"], max(size, 2), style)
