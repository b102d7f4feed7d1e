"""Joining the paragraphs that a column, a page or a figure cut in two."""

from collections.abc import Iterable
from dataclasses import dataclass

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.lines import is_unspaced
from gistmill_engine.readers.printed.layout.paragraphs import DANGLING, ITEM, Paragraph
from gistmill_engine.readers.printed.layout.spelling import is_formula, run_on, word_count
from gistmill_engine.text.blocks import ends_sentence

# Whole pages of figures can stand in the middle of a sentence.
_PAGES_TO_WAIT = 2
_MOST_WAITING = 4
_ABBREVIATION = lazy(r"\b(?:[^\W\d]\.[^\W\d]|al|cf|vs|Dr|Mrs?|Ms|Prof|Fig|No|St)\.$")


@dataclass(slots=True)
class _Unfinished:
    """A paragraph that stops in mid-sentence, and what has come since."""

    paragraph: Paragraph
    interrupted: bool = False
    past_caption: bool = False
    past_heading: bool = False
    past_prose: bool = False


def joined_up(pieces: Iterable[Paragraph]) -> list[Paragraph]:
    """What interrupts a paragraph, such as a footnote or a figure, comes after it."""
    paragraphs: list[Paragraph] = []
    waiting: list[_Unfinished] = []
    for piece in pieces:
        found = None
        if waiting and piece.kind == "paragraph":
            waiting = [w for w in waiting if piece.page <= w.paragraph.last_page + _PAGES_TO_WAIT]
            found = next((w for w in waiting if _continues(w, piece)), None)
        if found:
            waiting.remove(found)
            _extend(found.paragraph, piece)
        else:
            paragraphs.append(piece)
        prose = piece.kind != "aside" and bool(found or piece.full or _is_prose(piece.text))
        for each in waiting:
            _note(each, piece, prose)
        if prose and _may_go_on(piece) and (found or not is_formula(piece.text)):
            waiting = [_Unfinished(found.paragraph if found else piece), *waiting[:_MOST_WAITING]]
    return paragraphs


def _may_go_on(piece: Paragraph) -> bool:
    return not ends_sentence(piece.text) or (
        piece.full and bool(_ABBREVIATION.search(piece.text[-8:]))
    )


def _note(unfinished: _Unfinished, piece: Paragraph, prose: bool) -> None:
    unfinished.interrupted = True
    if piece.is_caption:
        unfinished.past_caption, unfinished.past_heading = True, False
        # What seemed to be prose above a caption may have been the figure.
        unfinished.past_prose = unfinished.past_prose and not unfinished.paragraph.full
    elif piece.kind != "aside" and piece.size > 0.95 * unfinished.paragraph.size:
        unfinished.past_heading = True
        unfinished.past_prose = unfinished.past_prose or prose


def _is_prose(text: str) -> bool:
    if len(text) > 120:
        return True
    return word_count(text) > 4 and bool(ends_sentence(text) or DANGLING.search(text[-8:]))


def _continues(unfinished: _Unfinished, later: Paragraph) -> bool:
    earlier = unfinished.paragraph
    if unfinished.past_prose or earlier.style != later.style:
        return False
    if not 0.92 < earlier.size / later.size < 1.09:
        return False
    moved_on = later.page > earlier.last_page or later.top < earlier.bottom
    # Straight down the column, what stands between is a formula or the like: part of the sentence.
    if unfinished.interrupted and not moved_on and not unfinished.past_caption:
        return False
    runs_on = later.full or ends_sentence(later.text) or _is_prose(later.text)
    if later.text[0].islower():
        return not unfinished.interrupted or runs_on
    if not runs_on or unfinished.past_heading or ITEM.match(later.text):
        return False
    if DANGLING.search(earlier.ending[-8:]):
        return True
    return moved_on and earlier.full and earlier.ending[-1] not in ":："


def _extend(earlier: Paragraph, later: Paragraph) -> None:
    text, rest = run_on(earlier.ending, later.text), later.text
    if later.page == earlier.last_page:
        text, rest = text + rest, ""
    elif not text.endswith(" ") and not is_unspaced(rest[0]):
        # A broken word is kept whole, on the page where it starts.
        word, space, rest = rest.partition(" ")
        text += word + space
    if earlier.rest:
        earlier.rest[-1] = (earlier.last_page, text)
    else:
        earlier.text = text
    if rest:
        earlier.rest.append((later.page, rest))
    earlier.full, earlier.bottom = later.full, later.bottom
    earlier.line_count += later.line_count
