"""Where PDFium's text is not what the page says: raised figures, unseen text, and spaces."""

import re
from bisect import bisect_left, bisect_right
from itertools import repeat
from operator import sub

import pypdfium2.raw as api

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.lines import GONE, Line
from gistmill_engine.readers.printed.layout.raised import STACKED, as_set, shifted
from gistmill_engine.readers.printed.pdf import calls
from gistmill_engine.readers.printed.pdf.characters import Characters
from gistmill_engine.readers.printed.pdf.drawing import Drawing

_FIGURE = lazy(r"[0-9][0-9,./⁄−–+-]{0,30}(?<=[0-9])\)?")
_STACKED = lazy(r"[0-9]{1,3}(?:\r\n[0-9]{1,3}|(?<=\s[0-9]{2})(?=\r))(?=(?P<after>\s{1,3}[^\s0-9]))")
_SPACE_AFTER_LIGATURE = lazy("f[il] (?=[a-z])")
# Unseen text is looked for at every so many characters.
_STRIDE = 15
# A font that numbers its letters as they first occur has one of these at the code of a space.
_RARER_LETTERS = "bfgjkmpqvwxyzAI"
_PAIRS = {letter: lazy(f"{letter}\\w") for letter in _RARER_LETTERS}
_NARROWEST_SPACE = 1.3


class Corrections(Characters):
    def _corrected(self, drawing: Drawing) -> str:
        """The text, with each character still at its index."""
        text = _SPACE_AFTER_LIGATURE.sub(self._without_false_space, self._with_figures_as_set())
        sample = set(self._objects(range(0, len(text), _STRIDE))) - {None}
        if not drawing.unseen(sample):
            return text
        objects = self._objects(range(len(text)))
        unseen = drawing.unseen(set(objects) - {None})
        # Where all is unseen, the file's maker meant it to be read.
        if unseen >= sample:
            return text
        pairs = zip(text, objects, strict=True)
        return "".join(
            [GONE if found in unseen and sign.isprintable() else sign for sign, found in pairs]
        )

    def _objects(self, indexes: range | list[int]) -> list[int]:
        return list(map(calls.character_object, repeat(self._address), indexes))

    def _with_figures_as_set(self) -> str:
        """Ten to the sixth is not 106. A change of size or height always starts a new object."""
        text = _STACKED.sub(self._as_fraction, self.text)
        spans = [found.span() for found in _FIGURE.finditer(text)]
        starts = [_with_base(text, start) for start, _ in spans]
        firsts, lasts = self._objects(starts), self._objects([end - 1 for _, end in spans])
        parts, done = [], 0
        for start, (_, end), first, last in zip(starts, spans, firsts, lasts, strict=True):
            if first != last and not self._is_level(range(start, end)):
                types = [self._type_at(index) for index in range(start, end)]
                shown = "".join(as_set(text[start:end], types))
                parts += [text[done:start], shown[max(done - start, 0) :]]
                done = end
        return "".join(parts) + text[done:]

    def _as_fraction(self, found: re.Match[str]) -> str:
        """One figure over another, both smaller than the text that follows, which lies between."""
        start, end = found.span()
        base = self._type_at(found.end("after") - 1)
        digits = [index for index in range(start, end) if self.text[index].isdigit()]
        shown = {index: shifted(self.text[index], *self._type_at(index), *base) for index in digits}
        fraction = "".join(shown.get(index, GONE) for index in range(start, end))
        return fraction if STACKED.search(fraction.replace(GONE, "")) else found[0]

    def _without_false_space(self, found: re.Match[str]) -> str:
        """Some files pad a ligature with a space that takes no room."""
        gap = self._edge(found.end(), self._start) - self._edge(found.end() - 2, self._end)
        return found[0][:2] + GONE if abs(gap) < 0.7 else found[0]

    def _without_struck(self, line: Line, start: int, drawing: Drawing) -> str:
        """The line's text, less what is struck out or blacked out."""
        if not drawing.has_marks or self._direction != "east" or line.size < 2:
            return line.text
        baseline = self._top - line.y
        level, margin = baseline + 0.3 * line.size, line.size
        rules = drawing.rules_through(baseline, line.size)
        # A rule that runs on past the words is a table's or a chart's.
        rules = rules and [
            r for r in rules if line.left - margin < r.left and r.right < line.right + margin
        ]
        boxes = drawing.black_boxes
        if not (rules or (boxes and any(box.bottom < level < box.top for box in boxes.values()))):
            return line.text
        kept = []
        for index, character in enumerate(line.text, start):
            middle = (self._edge(index, self._start) + self._box[self._end]) / 2
            is_struck = any(rule.left <= middle <= rule.right for rule in rules)
            # The bar of a fraction is at the same height, between figures that are not on the line.
            is_struck = is_struck and abs(self._type_at(index)[1] - line.y) < 0.05 * line.size
            found = calls.character_object(self._address, index)
            is_gone = is_struck or drawing.is_blacked_out(found, middle, level)
            kept.append(GONE if is_gone and character != " " else character)
        return "".join(kept)

    def _lost_spaces(self) -> list[int]:
        """PDFium puts no space after the letter that a font has at the code of one."""
        text, lost = self.text, []
        spaces = (text.find(" ", len(text) * part // 4) for part in (1, 2, 3))
        if not any(api.FPDFText_IsGenerated(self._handle, at) == 1 for at in spaces):
            return []
        suspects = [own for own in _RARER_LETTERS if 8 * text.count(f"{own} ") < text.count(own)]
        # Once before each other letter, since a common word would fill a plain sample.
        pairs = {pair for letter in suspects for pair in _PAIRS[letter].findall(text)}
        probes = list(map(text.find, pairs))
        ends, starts = self._edges(probes)[1], self._edges([at + 1 for at in probes])[0]
        gaps = zip(probes, map(sub, starts, ends), strict=True)
        for letter in {text[at] for at, gap in gaps if gap >= _NARROWEST_SPACE}:
            places = [found.start() for found in re.finditer(f"{letter}(?=\\w)", text)]
            lost += [place + 1 for place in places if self._ends_a_word(place)]
        return sorted(lost)

    def _ends_a_word(self, index: int) -> bool:
        following = self._edge(index + 1, self._start)
        gap = following - self._edge(index, self._end)
        if gap < _NARROWEST_SPACE or not 0.2 < gap / (self._type_at(index)[0] or gap) < 0.9:
            return False
        # The letters of a spaced-out heading are all as far apart.
        return (
            index == 0
            or self.text[index - 1].isspace()
            or (self._edge(index, self._start) - self._edge(index - 1, self._end) < gap / 3)
        )


def with_spaces(text: str, start: int, lost: list[int]) -> str:
    """`text` is from index `start` on, and a space goes before each index in `lost`."""
    for index in lost[bisect_right(lost, start) : bisect_left(lost, start + len(text))][::-1]:
        text = f"{text[: index - start]} {text[index - start :]}"
    return text


def _with_base(text: str, start: int) -> int:
    """Where the figure at `start` begins, with its sign and with what it may be raised beside."""
    start -= start > 0 and text[start - 1] in "−–+-("
    return start - (start > 0 and not text[start - 1].isspace())
