"""Telling headings and prose from what does not belong in a summary."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.back_matter import REFERENCES, is_citation
from gistmill_engine.readers.printed.layout.lines import Style
from gistmill_engine.readers.printed.layout.paragraphs import Paragraph
from gistmill_engine.readers.printed.layout.spelling import is_formula, word_count
from gistmill_engine.text.blocks import ends_sentence

_CONTENTS = lazy(
    r"(?:table of )?contents|list of (?:figures|tables)|inhalt(?:sverzeichnis)?|sommaire"
    r"|table des matières|[ií]ndice|contenido|sumário|содержание|目 ?[录次錄]|المحتويات|विषय.सूची",
    re.I,
)
_NUMBERED = lazy(
    r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[IVX]+\.|[A-Z](?:\.\d+)+) +[^\W\da-z]|第.{1,3}[章节]"
)
_EXCLAIMED = lazy("[?？!！]['\"’”»]?$")
_KEYWORDS = lazy(r"key ?words|general terms|categories and subject descriptors|ccs concepts", re.I)
_CITATION = lazy(r"\[\w{1,8}\] [A-Z].*\b(?:19|20)\d\d\b")
_SMALL_PRINT = lazy(
    r"©|Copyright (?:©|\(c\)|\d{4})|Permission to (?:make|copy)|(?:Key ?words|Index Terms) ?[:—.]"
)


class BodyType(NamedTuple):
    """How the document's main text is set."""

    size: float
    style: Style
    # False for slides, forms and lists, where a few words with no full stop are all there is.
    in_sentences: bool


def body_of(paragraphs: Sequence[Paragraph]) -> BodyType:
    types: Counter[tuple[float, Style]] = Counter()
    in_sentences = 0
    for paragraph in paragraphs:
        if paragraph.kind != "aside":
            weight = len(paragraph.text)
            prose = weight > 200 or ends_sentence(paragraph.ending)
            in_sentences += weight * prose
            types[round(paragraph.size * 2) / 2, paragraph.style] += weight
    size, style = max(types, key=types.__getitem__, default=(10.0, "plain"))
    return BodyType(size, style, in_sentences > 0.25 * types.total())


def assign_roles(paragraphs: Sequence[Paragraph], body: BodyType) -> None:
    in_references, contents_page = False, -1
    text = ""
    for paragraph in paragraphs:
        above, text = text, paragraph.text
        if len(text) < 40 and REFERENCES.fullmatch(text) and not text.islower():
            paragraph.kind, in_references = "heading", True
        elif len(text) < 40 and _CONTENTS.fullmatch(text):
            paragraph.kind, contents_page = "heading", paragraph.page
        elif paragraph.kind == "aside":
            continue
        elif _KEYWORDS.fullmatch(above) or (paragraph.page == contents_page and text[-1].isdigit()):
            paragraph.kind = "aside"
        elif _is_heading(paragraph, body) and not (in_references and _is_entry(paragraph, body)):
            paragraph.kind, in_references = "heading", False
        elif in_references and _is_cited(text):
            paragraph.kind = "aside"
        else:
            in_references = False
            if _is_aside(paragraph, body):
                paragraph.kind = "aside"
    for label in _labels_in_figures(paragraphs):
        label.kind = "aside"


def _labels_in_figures(paragraphs: Sequence[Paragraph]) -> list[Paragraph]:
    """Headings with no prose between them and a caption, in a type that never heads any prose."""
    labels: list[Paragraph] = []
    heads_prose: set[tuple[float, Style]] = set()
    since_prose: list[Paragraph] = []
    for paragraph in paragraphs:
        if paragraph.kind == "heading":
            since_prose.append(paragraph)
        elif paragraph.is_caption:
            labels += [heading for heading in since_prose if heading.page == paragraph.page]
            since_prose = []
        elif paragraph.kind != "aside":
            heads_prose.update((round(heading.size, 1), heading.style) for heading in since_prose)
            since_prose = []
    return [
        label
        for label in labels
        if (round(label.size, 1), label.style) not in heads_prose
        and not _NUMBERED.match(label.text)
        and label is not paragraphs[0]
    ]


def _is_cited(text: str) -> bool:
    if text.startswith("Appendix "):
        return False
    return len(text) < 400 or is_citation(text) or text.count(",") > len(text) / 30


def _is_entry(paragraph: Paragraph, body: BodyType) -> bool:
    """Part of a reference list that looks like a heading, such as an index's initial."""
    plain = paragraph.style == body.style and paragraph.size < 1.12 * body.size
    return len(paragraph.text) < 3 or (plain and not paragraph.text.lower().startswith("appendix"))


def _is_heading(paragraph: Paragraph, body: BodyType) -> bool:
    text = paragraph.text
    if len(text) > 160 or paragraph.line_count > 4 or paragraph.rest or paragraph.kind == "item":
        return False
    if paragraph.size < 0.88 * body.size or text[0].islower() or text[-1] in ",;，；":
        return False
    larger = paragraph.size > 1.14 * body.size
    bold = paragraph.style == "bold" != body.style
    if ends_sentence(text) and not (_EXCLAIMED.search(text) and (larger or bold)):
        return False
    if not (larger or bold):
        if paragraph.line_count > 1 or word_count(text) > 9 or not body.in_sentences:
            return False
        capitals = text.isupper() and len(text) > 5 and not _is_code(paragraph, body)
        if not (_NUMBERED.match(text) or capitals or text == "Abstract"):
            return False
    return not is_formula(text)


def _is_code(paragraph: Paragraph, body: BodyType) -> bool:
    text = paragraph.text
    is_sql = text.isupper() and any(sign in text for sign in "_=<")
    return is_sql or paragraph.style == "code" != body.style


def _is_aside(paragraph: Paragraph, body: BodyType) -> bool:
    text = paragraph.text
    if _is_code(paragraph, body) and not ends_sentence(paragraph.ending):
        return True
    if _SMALL_PRINT.match(text) or _CITATION.match(text) or is_formula(text):
        return True
    if not body.in_sentences or ends_sentence(paragraph.ending):
        return False
    # Labels in figures, and the cells of tables.
    fewest = 12 if paragraph.size < 0.88 * body.size else 0 if paragraph.kind == "item" else 7
    return word_count(text) < fewest and not paragraph.rest
