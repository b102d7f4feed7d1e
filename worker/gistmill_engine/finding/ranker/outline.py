"""Where each sentence and term stands in the text: what the two sets of features share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Flags, Integers, Scores, runs_in
from gistmill_engine.text import characters
from gistmill_engine.text.analysis import Analysis

_MARKS = {"quote": '"“”„«»「」', "comma": ",，、،", "bracket": "()[]（）", "colon": ":;：；"}
_QUESTION_MARKS = characters.table_of("?？؟")


@dataclass(slots=True)
class Runs:
    """Neighbouring sentences that share a source, a section or a block."""

    # For each sentence: its run, how far into that it is, and how long that is.
    index: Integers
    place: Integers
    size: Integers

    @classmethod
    def starting_at(cls, opens: Flags) -> "Runs":
        index = opens.cumsum() - 1
        place = np.arange(len(opens)) - opens.nonzero()[0][index]
        return cls(index, place, np.bincount(index)[index])

    @property
    def left(self) -> Integers:
        return self.size - self.place - 1

    def mean(self, values: Scores) -> Scores:
        """For each sentence: the mean of `values` over its run."""
        return np.asarray(np.bincount(self.index, values)[self.index] / self.size)

    def since_start(self, values: Integers) -> Integers:
        """The total of `values` over the run's earlier sentences."""
        before = values.cumsum() - values
        return np.asarray(before - before[np.arange(len(values)) - self.place])


class Outline:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        # Now, since it takes memory that a long text can least spare once its features are made.
        self.originals = analysis.originals
        opens = np.ones(analysis.sentence_count, dtype=bool)
        opens[1:] = analysis.sources[1:] != analysis.sources[:-1]
        self.source = Runs.starting_at(opens)
        self.opens_block = opens.copy()
        self.opens_block[1:] |= analysis.blocks[1:] != analysis.blocks[:-1]
        self.block = Runs.starting_at(self.opens_block)
        self.section = self.source
        if headed := [heading.row for heading in analysis.headings if heading.row < len(opens)]:
            opens[headed] = True
            self.section = Runs.starting_at(opens)
        self.progress: Scores = self.source.place / self.source.size
        self.words_before = self.source.since_start(analysis.words)

        where = zip(
            analysis.sources[self.opens_block].tolist(),
            analysis.blocks[self.opens_block].tolist(),
            strict=True,
        )
        blocks = [analysis.documents[source].blocks[index] for source, index in where]
        names: dict[str | None, int] = {None: 0}
        speakers = [names.setdefault(block.speaker, len(names)) for block in blocks]
        self.speaker_names = list(names)
        # 0 where there is none.
        self.speakers: Integers = np.array(speakers)[self.block.index]
        self.is_item: Flags = np.array([block.kind == "item" for block in blocks])[self.block.index]
        timed = any(document.cues for document in analysis.documents)
        # The senders of messages are named as speakers are, but they write.
        self.is_spoken = timed or (len(names) > 1 and not analysis.has_messages)
        self.is_talk = self.is_spoken or analysis.has_messages

        # The entries' rows, by term and then by row, and where each term's start in that order.
        rows, columns, _, _ = analysis.entries
        order = (columns * len(opens) + rows).argsort()
        self.rows_by_term = rows[order].astype(np.int32)
        self.term_starts = analysis.sentence_frequency.cumsum() - analysis.sentence_frequency
        # For each of the entries: the one before it in its column, or -1.
        self.earlier = np.empty(len(order), np.int32)
        self.earlier[order[1:]] = order[:-1]
        self.earlier[order[self.term_starts]] = -1

    @cached_property
    def token_counts(self) -> Integers:
        return np.maximum(self.analysis.tokens.sizes, 1)

    @cached_property
    def term_counts(self) -> Scores:
        return self.analysis.sum_by_term(self.analysis.entries.counts)

    @cached_property
    def new_to_source(self) -> Flags:
        """For each entry: whether it is the term's first in its source."""
        sources = self.analysis.sources[self.analysis.entries.rows]
        return np.asarray((self.earlier < 0) | (sources[self.earlier] != sources))

    @cached_property
    def in_title(self) -> Scores:
        """1 for a term of a title that was given, or that stands alone above the text."""
        analysis = self.analysis
        titles = [title for title in analysis.titles if title and title.count(" ") > 1]
        return self._flag_terms(titles)

    @cached_property
    def in_headings(self) -> Scores:
        return self._flag_terms([heading.text for heading in self.analysis.headings])

    @cached_property
    def pairs(self) -> tuple[NDArray[np.int32], Flags]:
        """For each token and the one before it: the pair's count, and if this is its first use.

        The count is 0 where the two are in different sentences or are both stop words.
        """
        tokens = self.analysis.tokens
        content = tokens.content
        keys = np.where(content, tokens.columns, tokens.ids + len(tokens.terms))
        keys[1:] += keys[:-1] * (2 * len(tokens.forms))
        valid = tokens.follows.copy()
        valid[1:] &= content[1:] | content[:-1]
        keys[~valid] = -1
        order = keys.argsort()
        starts, sizes = runs_in(keys := keys[order])
        counts, is_first = np.empty(len(keys), np.int32), np.zeros(len(keys), dtype=bool)
        counts[order] = sizes.astype(np.int32).repeat(sizes)
        is_first[np.minimum.reduceat(order, starts)] = True
        return counts * valid, is_first

    @property
    def gaps(self) -> Integers:
        """For each entry: the rows since `earlier`, where it has one."""
        rows = self.analysis.entries.rows
        return rows - rows[self.earlier]

    @cached_property
    def symbols(self) -> tuple[Integers, Integers]:
        """Every mark's sentence, and its code point."""
        tokens = self.analysis.tokens
        rows = tokens.row_starts.searchsorted(tokens.symbol_places, side="right") - 1
        return rows, tokens.symbols.astype(int)

    @cached_property
    def closing(self) -> Integers:
        """The code point of the mark that each sentence ends with, or 0."""
        tokens, (rows, codes) = self.analysis.tokens, self.symbols
        is_last = tokens.symbol_places + 2 == tokens.row_starts[rows + 1]
        return np.bincount(rows, codes * is_last, len(tokens.sizes)).astype(int)

    @cached_property
    def heading(self) -> Integers:
        """The index of the heading that each sentence is under, or -1."""
        analysis = self.analysis
        sources, rows = np.array([(-1, 0), *((h.source, h.row) for h in analysis.headings)]).T
        last = rows.searchsorted(np.arange(analysis.sentence_count), side="right") - 1
        return np.where(sources[last] == analysis.sources, last - 1, -1)

    @cached_property
    def marks(self) -> dict[str, Scores]:
        """How many quotation marks, commas, brackets, colons and symbols each sentence has."""
        (rows, codes), count = self.symbols, self.analysis.sentence_count
        groups = _MARK_GROUPS.take(codes, mode="clip").astype(np.int64)
        table = np.bincount(groups * count + rows, minlength=(len(_MARKS) + 2) * count)
        return dict(zip(("symbol", "plain", *_MARKS), table.reshape(-1, count) * 1.0, strict=True))

    @cached_property
    def numbers(self) -> Scores:
        return self.analysis.sum_tokens(self.analysis.tokens.numeric)

    @cached_property
    def stutters(self) -> Scores:
        """Words in each sentence that are said twice running."""
        return self.analysis.sum_tokens(self.analysis.tokens.repeated)

    @cached_property
    def is_question(self) -> Flags:
        return _QUESTION_MARKS.take(self.closing, mode="clip")

    def _flag_terms(self, texts: list[str]) -> Scores:
        flags = np.zeros(len(self.analysis.terms))
        if texts:
            flags[self.analysis.columns_of("\n".join(texts))] = 1
        return flags


_MARK_GROUPS = np.zeros(0x10000, dtype=np.uint8)
for _group, _members in enumerate((".!?'’‘`—–$%£€。！？।؟", *_MARKS.values()), 1):
    _MARK_GROUPS[characters.code_points(_members)] = _group
