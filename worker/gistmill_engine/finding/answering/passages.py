"""Every sentence that could answer a question, with what it takes to understand it."""

import re
from functools import cached_property

import numpy as np

from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.text.analysis import Analysis, with_asides
from gistmill_engine.text.cohesion import points_back
from gistmill_shared.schemas.results import unwrapped

_REFERENCES = re.compile(r"(?i)[\d. ]*(?:references|bibliography|works cited)")
_LISTED = re.compile(r"\(?(?:[a-z]|[ivx]+|\d{1,2})\)\s|[-•*]\s")
_LONGEST_LIST = 30
# In characters.
_LONGEST_LABEL, _LONGEST_LEAD_IN = 100, 200
_FEWEST_WORDS = 4


class Passages:
    """A row for each sentence, heading and table row. `analysis` has their places and terms."""

    def __init__(self, prose: Analysis, salience: Scores) -> None:
        """`salience` is how well each row of `prose` would do in a general summary."""
        self.analysis = analysis = with_asides(prose)
        self.count = analysis.sentence_count
        # The row here of each row of `prose`.
        self.prose_rows: Integers = _keys(analysis).searchsorted(_keys(prose))
        self.salience = np.full(self.count, 0.3)
        self.salience[self.prose_rows] = salience.argsort(kind="stable").argsort() / len(salience)
        places = zip(analysis.sources.tolist(), analysis.blocks.tolist(), strict=True)
        self._blocks = [analysis.documents[source].blocks[index] for source, index in places]
        self.kinds = np.array([block.kind for block in self._blocks])
        self._having: dict[re.Pattern[str], Flags] = {}

    def text(self, row: int) -> str:
        return unwrapped(self.analysis.texts[row])

    def label(self, row: int) -> str:
        """Its heading and its speaker, to go before it."""
        heading = None if self.kinds[row] == "heading" else self.analysis.heading_of(row)
        if heading and self.text(row).startswith(heading):
            heading = None
        return _as_label(heading) + _as_label(self._blocks[row].speaker)

    def source_label(self, row: int) -> str:
        """Among several sources, a question may name the one that it is about."""
        documents = self.analysis.documents
        own = documents[self.analysis.sources[row]]
        return _as_label(own.title or own.name) if own.name != "text" and documents[1:] else ""

    def in_context(self, row: int) -> str:
        lead_in = self.lead_in(row)
        before = "" if lead_in is None else self.text(lead_in)[-_LONGEST_LEAD_IN:] + " "
        return self.source_label(row) + self.label(row) + before + self.text(row)

    def labelled(self, row: int) -> str:
        return self.label(row) + self.text(row)

    def before(self, row: int) -> int | None:
        """The row before it, unless a source or a section starts here."""
        sources = self.analysis.sources
        if row == 0 or sources[row - 1] != sources[row] or self.kinds[row - 1] == "heading":
            return None
        return row - 1

    def lead_in(self, row: int) -> int | None:
        """The row that it means little without: its list's lead-in, or its table's first row."""
        is_cell = self.kinds[row] == "aside" and " | " in self.analysis.texts[row]
        at = row
        while row - at < _LONGEST_LIST and (previous := self.before(at)) is not None:
            if is_cell:
                if " | " not in self.analysis.texts[previous]:
                    break
            elif not self.is_listed(at):
                break
            elif self.analysis.texts[previous].endswith((":", "：")):
                return previous
            at = previous
        if is_cell:
            return at if at < row and row - at < _LONGEST_LIST else None
        text = self.analysis.texts[row]
        continues = text[0].islower() and self._blocks[row].speaker is None
        return self.before(row) if continues or points_back(self.analysis, row) else None

    def sequel(self, row: int) -> int | None:
        """The row that a heading, a lead-in or a question only leads up to."""
        sources = self.analysis.sources
        leads = self.kinds[row] == "heading" or self.analysis.texts[row].endswith((":", "："))
        goes_on = row + 1 < self.count and sources[row + 1] == sources[row]
        return row + 1 if goes_on and (leads or self.is_question[row]) else None

    @cached_property
    def is_question(self) -> Flags:
        return np.array([text.endswith(("?", "？", "؟")) for text in self.analysis.texts])

    @cached_property
    def is_sequel(self) -> Flags:
        return np.array([False, *(self.sequel(row) is not None for row in range(self.count - 1))])

    def having(self, pattern: re.Pattern[str]) -> Flags:
        if pattern not in self._having:
            self._having[pattern] = np.array(
                [bool(pattern.search(own)) for own in self.analysis.texts]
            )
        return self._having[pattern]

    @cached_property
    def earliness(self) -> Scores:
        """1 at the start of a source, and half that 300 words in."""
        sources, words = self.analysis.sources, self.analysis.words
        before = words.cumsum() - words
        return np.asarray(1 / (1 + (before - before[sources.searchsorted(sources)]) / 300))

    def is_citation(self, row: int) -> bool:
        """The title of another work, which can be about anything."""
        heading = self.kinds[row] == "aside" and self.analysis.heading_of(row)
        return bool(heading and _REFERENCES.fullmatch(heading))

    @cached_property
    def signals(self) -> dict[str, Scores]:
        """What makes a row a likelier answer, whatever is asked."""
        words = self.analysis.words
        return {
            "salience": self.salience,
            "opening": self.earliness**8,
            "length": np.log(np.minimum(words, 60)),
            "scrap": 1.0 * (words < _FEWEST_WORDS),
            "heading": 1.0 * (self.kinds == "heading"),
            "aside": 1.0 * (self.kinds == "aside"),
            "question": 1.0 * self.is_question,
        }

    def list_goes_on(self, row: int) -> bool:
        follows = row + 1 < self.count and self.before(row + 1) == row
        return follows and self.is_listed(row) and self.is_listed(row + 1)

    def is_listed(self, row: int) -> bool:
        return self.kinds[row] == "item" or bool(_LISTED.match(self.analysis.texts[row]))


def _as_label(name: str | None) -> str:
    return f"{name[:_LONGEST_LABEL].rstrip(':')}: " if name else ""


def _keys(analysis: Analysis) -> Integers:
    return np.asarray((analysis.sources << 40) + analysis.starts)
