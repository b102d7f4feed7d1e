"""Building a line glyph by glyph, where a library's own order or spacing cannot be trusted."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.lines import Line, line_of

RIGHT_TO_LEFT = lazy("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Runs that read left to right inside right-to-left text, in a string of one class a glyph.
_EMBEDDED = lazy(r"L(?:[LN.\s]*[LN])?|N(?:\.?N)*")
_RIGHT_TO_LEFT_RUN = lazy(r"R(?:[R.\s]*R)?")
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "N", "AN": "N", "WS": " "}
# Typing in two directions often leaves a space on the wrong side of a Latin word.
_UNPARTED = lazy("(?<=[A-Za-z])(?=[\u05d0-\u05ea\u0621-\u064a])")
_BRACKETS = lazy(r"[()\[\]]")
_MIRRORED = str.maketrans("()[]", ")(][")


def _words_of(glyphs: Sequence[Line]) -> list[Line]:
    """Glyphs in reading order, parted at spaces."""
    words: list[Line] = []
    word = None
    for glyph in glyphs:
        if glyph.text == " ":
            word = None
        elif word:
            word.text += glyph.text
            word.left, word.right = min(word.left, glyph.left), max(word.right, glyph.right)
        else:
            words.append(word := replace(glyph))
    return words


def bidirectional_line(glyphs: Sequence[Line]) -> Line:
    """A line with Arabic or Hebrew in it, in reading order, from where its glyphs stand."""
    shown = _left_to_right(glyphs)
    classes = "".join(_CLASSES.get(unicodedata.bidirectional(g.text[0]), ".") for g in shown)
    runs = _RIGHT_TO_LEFT_RUN
    # A page's direction is not recorded. Latin names are long, so they count for less.
    if 3 * classes.count("R") > classes.count("L"):
        shown, classes, runs = shown[::-1], classes[::-1], _EMBEDDED
    for run in runs.finditer(classes):
        shown[run.start() : run.end()] = shown[run.start() : run.end()][::-1]
    line = line_of(_words_of(shown))
    for part in (line, *line.cells):
        part.text = _with_brackets_facing_inwards(_UNPARTED.sub(" ", part.text))
    return line


def _left_to_right(glyphs: Sequence[Line]) -> list[Line]:
    """Each vowel mark goes with the letter it stands over, and a space into each gap."""
    marks = [glyph for glyph in glyphs if unicodedata.combining(glyph.text[0])]
    letters = [glyph for glyph in glyphs if not unicodedata.combining(glyph.text[0])]
    letters.sort(key=lambda glyph: glyph.left + glyph.right)
    inked = [glyph for glyph in letters if glyph.text != " "]
    if not inked:
        return marks
    for mark in marks:
        middle = (mark.left + mark.right) / 2
        min(inked, key=lambda g: max(g.left - middle, middle - g.right)).text += mark.text
    shown = letters[:1]
    for glyph in letters[1:]:
        if glyph.left - shown[-1].right > 0.17 * glyph.size:
            shown.append(replace(glyph, text=" "))
        shown.append(glyph)
    return shown


def _with_brackets_facing_inwards(text: str) -> str:
    """Some programs record a mirrored bracket by its meaning, and others by its shape."""

    def facing(bracket: re.Match[str]) -> str:
        before, after = text[: bracket.start()][-1:], text[bracket.end() :][:1]
        opens = after.isalnum() and not before.isalnum()
        closes = before.isalnum() and not after.isalnum()
        backwards = closes if bracket[0] in "([" else opens
        return bracket[0].translate(_MIRRORED) if backwards else bracket[0]

    return _BRACKETS.sub(facing, text)
