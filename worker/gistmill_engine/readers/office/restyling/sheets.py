"""Spreadsheets, with the runs in their cells marked as those of other formats are."""

import re

from lxml import etree

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.office.open_styles import OpenStyles
from gistmill_engine.readers.office.package import Element, Package, local_name
from gistmill_engine.readers.office.word_styles import SHIFTS
from gistmill_engine.readers.runs import marked

_STYLED = re.compile(rb'<(?:\w+:)?(?:strike|vertAlign)\b|text-position|line-through-style="solid')
_CELLS = lazy(r"content\.xml|xl/(?:sharedstrings|.*sheet\d*)\.xml")


def restyled(package: Package, data: bytes) -> bytes:
    # Excel keeps its text apart from the sheets, which are then long and have no runs.
    parts = ["xl/sharedstrings.xml"] if "xl/sharedstrings.xml" in package else package.names()
    changed = {}
    for part in filter(_CELLS.fullmatch, parts):
        if any(map(_STYLED.search, package.chunks(part))):
            root = package.root(part)
            if part == "content.xml":
                _mark_spans(root, OpenStyles(package))
            else:
                _mark_runs(root)
            changed[part] = etree.tostring(root)
    return package.repacked(changed) if changed else data


def _mark_runs(root: Element) -> None:
    for run in root.iter("{*}r"):
        settings = {local_name(child): child.get("val", "1") for child in run.iterfind("{*}rPr/*")}
        is_struck = settings.get("strike") in ("1", "true")
        look = "unseen" if is_struck else SHIFTS.get(settings.get("vertAlign"), "plain")
        for text in run.iterfind("{*}t"):
            text.text = marked(text.text or "", look)


def _mark_spans(root: Element, styles: OpenStyles) -> None:
    for declared in root.iterfind("{*}automatic-styles"):
        styles.add(declared)
    for span in root.iter("{*}span"):
        span.text = marked(span.text or "", styles.of(span).look)
