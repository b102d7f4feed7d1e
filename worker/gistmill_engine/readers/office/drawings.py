"""The text of Office's drawings: a slide's shapes, and SmartArt in any file."""

from collections.abc import Iterator

from gistmill_engine.readers.formulas import linear
from gistmill_engine.readers.office.package import Element, local_name
from gistmill_engine.readers.passages import Passage
from gistmill_engine.readers.runs import Look, marked, settled
from gistmill_shared.schemas.documents import BlockKind


def paragraphs_of(drawing: Element, kind: BlockKind) -> Iterator[Passage]:
    for paragraph in drawing.iter("{*}p"):
        if (text := settled("".join(map(_text, paragraph)))).strip():
            yield Passage(text, kind)


def _text(part: Element) -> str:
    name = local_name(part)
    if name in ("r", "fld"):
        look: Look = "plain"
        for child in part:
            if child.tag.endswith("}t"):
                return marked(child.text or "", look)
            if child.tag.endswith("}rPr"):
                look = _look(child)
    elif name == "br":
        return "\n"
    elif name in ("m", "AlternateContent"):
        return "".join(map(linear, part.iter("{*}oMath")))
    return ""


def _look(properties: Element) -> Look:
    if properties.get("strike", "noStrike") != "noStrike":
        return "unseen"
    shift = properties.get("baseline", "").strip("0%")
    return "plain" if not shift else "lowered" if shift[0] == "-" else "raised"
