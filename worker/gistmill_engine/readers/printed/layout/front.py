"""The title and the author, from the first page where it shows them, else from the metadata."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.paragraphs import Paragraph
from gistmill_engine.readers.printed.layout.roles import BodyType
from gistmill_engine.readers.printed.layout.spelling import word_count
from gistmill_engine.readers.titles import could_be_title
from gistmill_engine.text.blocks import ends_sentence

_OPENING = lazy(r"\W*(?:\d\.? )?(?:abstract|introduction|summary|résumé|zusammenfassung)", re.I)
_NAME = lazy(r"(?:[^\W\da-z][\w.'’-]* ){1,3}(?:(?:van|von|de|der|da) )*[^\W\da-z][\w'’-]+")
_BETWEEN_NAMES = lazy(r"\s*(?:[,;&·\d*∗†‡]|\band\b|^[Bb]y\b)+\s*")
_INSTITUTION = lazy(r"univers|institut|department|school|college|laborator|research|inc\b", re.I)


def title_and_author(
    paragraphs: Sequence[Paragraph], body: BodyType, metadata: Mapping[str, str]
) -> tuple[str | None, str | None]:
    """Also makes the title a heading, and sets aside the names and addresses under it."""
    first = list(takewhile(lambda paragraph: paragraph.page == paragraphs[0].page, paragraphs))
    printed = _letters("".join(paragraph.text for paragraph in first))
    title, author = (" ".join(metadata.get(key, "").split()) for key in ("Title", "Author"))
    # One word is most often a file's name.
    if " " not in title or not could_be_title(title):
        title = ""
    if not _names(author):
        author = ""
    if heading := _largest(first, body):
        heading.kind = "heading"
        if not title or _letters(title) not in printed or len(title) < len(heading.text) / 2:
            title = heading.text
        under = first[first.index(heading) + 1 :]
        credits = list(takewhile(_is_credit, under))
        follows = under[len(credits) : len(credits) + 1]
        # Without one of these, short lines under a title may as well be a subtitle or a list.
        if any(_OPENING.match(p.text) for p in follows) or any(map(_is_address, credits)):
            for credit in credits:
                credit.kind = "aside"
            if not author or _letters(_names(author)[0]) not in printed:
                author = ", ".join(_names(credits[0].text)) or author if credits else author
    return title or None, author or None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _largest(first: Sequence[Paragraph], body: BodyType) -> Paragraph | None:
    headings = [
        paragraph
        for index, paragraph in enumerate(first)
        if 3 < len(paragraph.text) < 250
        and could_be_title(paragraph.text)
        and not (_OPENING.match(paragraph.text) or paragraph.is_row)
        and (paragraph.kind == "heading" or paragraph.size > 1.3 * body.size)
        and (index == 0 or paragraph.size > 1.14 * body.size)
        and not any(len(before.text) > 600 for before in first[:index])
    ]
    return max(headings, key=lambda paragraph: round(paragraph.size), default=None)


def _is_credit(paragraph: Paragraph) -> bool:
    text = paragraph.text
    if _OPENING.match(text) or len(text) > 400:
        return False
    lower_case = sum(word.islower() for word in text.split()) / word_count(text)
    return lower_case < 0.4 or ("@" in text and not ends_sentence(text)) or word_count(text) < 4


def _is_address(paragraph: Paragraph) -> bool:
    return "@" in paragraph.text or bool(_INSTITUTION.search(paragraph.text))


def _names(text: str) -> list[str]:
    parts = filter(None, _BETWEEN_NAMES.split(text))
    return list(
        takewhile(lambda part: _NAME.fullmatch(part) and not _INSTITUTION.search(part), parts)
    )
