"""A page's lines from pdfplumber, the second reader."""

import logging
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pdfplumber
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from gistmill_engine.overrides import overriding
from gistmill_engine.readers.printed.layout.glyphs import RIGHT_TO_LEFT, bidirectional_line
from gistmill_engine.readers.printed.layout.lines import Line, Page, line_of, mend_lines, style_of
from gistmill_shared.errors import GistmillError

_UNMAPPED = re.compile(r"\(cid:(\d+)\)")


def pages_of(file: Path, name: str, password: str | None) -> Iterator[Page]:
    log = logging.getLogger("pdfminer")
    try:
        # It logs a line for each oddity in a file, which is of no use to whoever sent it.
        with overriding(log.name, lambda: log.level, log.setLevel, logging.ERROR):
            yield from _pages(file, password)
    except (MalformedPDFException, PdfminerException) as error:
        message = f"pdfplumber cannot read {name}. Export it again, or try `reader=ocr`."
        raise GistmillError("corrupt_file", message) from error


def _pages(file: Path, password: str | None) -> Iterator[Page]:
    with file.open("rb") as opened, pdfplumber.open(opened, password=password) as pdf:
        for page in pdf.pages:
            with closing(page):
                # With its defaults it reads straight across columns, and misses narrow spaces.
                words = page.extract_words(
                    use_text_flow=True, x_tolerance_ratio=0.15, return_chars=True
                )
                lines = mend_lines(_line(row) for row in _rows(words))
                yield Page(page.page_number, float(page.height), lines)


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
