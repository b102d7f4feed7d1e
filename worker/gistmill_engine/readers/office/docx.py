"""Word files: the text that a reader sees, with tracked changes accepted."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.captions.subtitles import TIMING, add_subtitles, is_subtitles
from gistmill_engine.readers.captions.timestamps import STAMP
from gistmill_engine.readers.formulas import linear
from gistmill_engine.readers.office.package import Package, attribute, opened
from gistmill_engine.readers.office.word_body import UNSEEN, Body
from gistmill_engine.readers.passages import Passage, add_passages
from gistmill_engine.readers.runs import marked, settled
from gistmill_engine.readers.titles import with_title
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


def read(file: Path, source: Source, options: Options, context: Context) -> Document:
    with opened(file, source.name, context) as package:
        part, details = package.main_part(), package.details()
        body = Body(package, part, partial(_embedded, package, source, context))
        builder, read_by = DocumentBuilder(), "lxml"
        if options.reader == "auto":
            _add(builder, body.passages(), source.name, context)
        if not builder.length:
            add_passages(builder, _docx2txt(package, part, body), source.name, context)
            read_by = "docx2txt"
        add_passages(builder, _notes(package, body), source.name, context)
    document = builder.build(name=source.name, format="docx", read_by=read_by, **details)
    document.duration = max((cue.end_time for cue in document.cues), default=None)
    return with_title(document, body.title)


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


def _embedded(package: Package, source: Source, context: Context, part: str) -> Iterable[Passage]:
    from gistmill_engine.readers.office.embedded import passages_within

    return passages_within(package, part, source.name, context)


def _notes(package: Package, body: Body) -> Iterator[Passage]:
    for kind, target in body.links.values():
        if kind in ("footnotes", "endnotes"):
            yield from (Passage(text, "aside") for text, _, _ in body.block(package.root(target)))


def _docx2txt(package: Package, part: str, body: Body) -> Iterator[Passage]:
    """Given only the main part and cleared of unseen text, which it would otherwise mix in."""
    from docx2txt.docx2txt import nsmap, xml2text
    from lxml import etree

    root = package.root(part)
    for paragraph in root.iter("{*}p"):
        style = attribute(paragraph.find("{*}pPr/{*}pStyle"), "val")
        inherited = body.styles.settings(style) if style else {}
        for text in paragraph.iter("{*}t"):
            if next(text.iterancestors("{*}p")) is paragraph:
                look = body.styles.look(text.getparent().find("{*}rPr"), inherited)
                text.text = marked(text.text or "", look)
    word = etree.QName(root).namespace
    for formula in list(root.iter("{*}oMath")):
        formula.text = linear(formula)
        formula.tag, formula[:] = f"{{{word}}}t", []
    etree.strip_elements(root, *(f"{{*}}{name}" for name in UNSEEN))
    # It knows the Transitional namespace alone.
    xml = etree.tostring(root).replace(word.encode(), nsmap["w"].encode())
    return (Passage(settled(text)) for text in xml2text(xml).split("\n\n"))
