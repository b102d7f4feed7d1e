"""Every sentence that could answer a question, with what it takes to understand it."""

import re
from functools import cached_property

import numpy as np

from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.finding.answering.tables import headers_of, named_cells
from gistmill_engine.finding.ranker.revisions import revisions
from gistmill_engine.text.analysis import Analysis, with_asides
from gistmill_engine.text.cohesion import points_back
from gistmill_shared.schemas.documents import Block
from gistmill_shared.schemas.results import unwrapped

_REFERENCES = re.compile(r"(?i)[\d. ]*(?:references|bibliography|works cited)")
_LISTED = re.compile(r"\(?(?:[a-z]|[ivx]+|\d{1,2})\)\s|[-•*]\s")
# Someone speaks or is spoken to, something is to happen, or it is a table.
_NOT_EXPOSITION = re.compile(r"\b(?:I|[Ww]e|[Oo]ur|[Yy]our?|shall|must|will|[Pp]lease)\b|\||\?$")
_LONGEST_LIST, _NEAR_LEAD_IN = 30, 3
# In characters.
_LONGEST_LABEL, _LONGEST_LEAD_IN = 100, 200
_FEWEST_WORDS, _LONGEST_TITLE, _SHORT_REPLY = 4, 8, 15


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
        self._blocks: list[Block] = [
            analysis.documents[source].blocks[index] for source, index in places
        ]
        self.kinds = np.array([block.kind for block in self._blocks], dtype="U9")
        # The title of a clause often stands in its paragraph, as in "Governing Law. This ...".
        for row in np.flatnonzero(analysis.words[:-1] <= _LONGEST_TITLE).tolist():
            title = self.text(row).rstrip(".")
            if title[-1:].isalpha() and (analysis.heading_of(row + 1) or "").endswith(title):
                self.kinds[row] = "heading"
        self.headers = headers_of(analysis.texts, np.flatnonzero(self.kinds == "aside").tolist())
        self._having: dict[re.Pattern[str], Flags] = {}

    def text(self, row: int) -> str:
        return unwrapped(self.analysis.texts[row])

    def statement(self, row: int) -> str:
        """Its text, in which a table row's cells have their names."""
        header = self.headers.get(row)
        named = None if header is None else named_cells(self.text(row), self.text(header))
        return named or self.text(row)

    def speaker(self, row: int) -> str | None:
        return self._blocks[row].speaker

    def label(self, row: int) -> str:
        """Its heading, any question that it briefly answers and its speaker, to go before it."""
        heading = None if self.kinds[row] == "heading" else self.analysis.heading_of(row)
        if heading and self.text(row).startswith(heading):
            heading = None
        asked = self.text(row - 1)[-_LONGEST_LABEL:] + " " if self._is_short_reply(row) else ""
        return _as_label(heading) + asked + _as_label(self.speaker(row))

    def source_label(self, row: int) -> str:
        """Among several sources, a question may name the one that it is about."""
        documents = self.analysis.documents
        own = documents[self.analysis.sources[row]]
        return _as_label(own.title or own.name) if own.name != "text" and documents[1:] else ""

    def in_context(self, row: int) -> str:
        statement, lead_in = self.statement(row), self.lead_in(row)
        if lead_in is not None and statement == self.text(row) and not self._is_short_reply(row):
            statement = f"{self.text(lead_in)[-_LONGEST_LEAD_IN:]} {statement}"
        return self.source_label(row) + self.label(row) + statement

    def labelled(self, row: int) -> str:
        return self.label(row) + self.statement(row)

    def before(self, row: int) -> int | None:
        """The row before it, unless a source or a section starts here."""
        sources = self.analysis.sources
        if row == 0 or sources[row - 1] != sources[row] or self.kinds[row - 1] == "heading":
            return None
        return row - 1

    def lead_in(self, row: int) -> int | None:
        """The row that it means little without, such as its list's lead-in or table's header."""
        if row in self.headers:
            return self.headers[row]
        at = row
        text = self.analysis.texts[row]
        # A long sentence of its own leans on a lead-in only from close by.
        stands = text[0].isupper() and self.analysis.words[row] > _SHORT_REPLY
        reach = _NEAR_LEAD_IN if stands else _LONGEST_LIST
        while row - at < reach and self.is_listed(at) and self.before(at) is not None:
            at -= 1
            if self.analysis.texts[at].endswith((":", "：")):
                return at
        continues = text[0].islower() and self.speaker(row) is None
        needs_one = continues or self._is_short_reply(row) or points_back(self.analysis, row)
        return self.before(row) if needs_one else None

    def sequel(self, row: int) -> int | None:
        """The row that a heading, a lead-in or a question only leads up to."""
        sources = self.analysis.sources
        if row + 1 == self.count or sources[row + 1] != sources[row]:
            return None
        if self.kinds[row] == "heading" or self.analysis.texts[row].endswith((":", "：")):
            return row + 1
        if not self.is_question[row] or self.is_question[row + 1]:
            return None
        # In a conversation, it is someone else who replies.
        asker = self.speaker(row)
        return row + 1 if asker is None or asker != self.speaker(row + 1) else None

    def _is_short_reply(self, row: int) -> bool:
        if self.before(row) is None or self.analysis.words[row] > _SHORT_REPLY:
            return False
        return bool(self.is_question[row - 1]) and self.sequel(row - 1) == row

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

    @cached_property
    def revisions(self) -> dict[int, int]:
        """In a conversation, the later row that changes what a row planned."""
        return revisions(self.analysis)

    @cached_property
    def exposition(self) -> float:
        """1 for a text that only states facts, as an encyclopedia does, and 0 for most others."""
        return float(np.clip(2 - self.having(_NOT_EXPOSITION).mean() / 0.08, 0, 1))

    def is_open(self, row: int) -> bool:
        """A question that no reply follows."""
        return bool(self.is_question[row]) and self.sequel(row) is None

    def is_signature(self, row: int) -> bool:
        """A sender's bare name, which would pass for the answer to any "who"."""
        names = (self.speaker(row) or "").split()
        return self.analysis.has_messages and set(self.text(row).split()) <= set(names)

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
            "earliness": self.earliness,
            "length": np.log(np.minimum(words, 60)),
            "scrap": 1.0 * (words < _FEWEST_WORDS),
            "heading": 1.0 * (self.kinds == "heading"),
            "aside": 1.0 * (self.kinds == "aside"),
            "header": 1.0 * np.isin(np.arange(self.count), list(self.headers.values())),
            "table_row": 1.0 * np.isin(np.arange(self.count), list(self.headers)),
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
