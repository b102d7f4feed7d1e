"""Chapters: each source cut at its headings or, failing those, where its topic shifts."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Flags, Scores
from gistmill_engine.finding.ranker.judge import is_boilerplate
from gistmill_engine.insights.chapters.contents import contents
from gistmill_engine.insights.chapters.summaries import Summaries, fitness_of
from gistmill_engine.insights.chapters.titles import Titles
from gistmill_engine.insights.chapters.topic_shifts import find_shifts
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.schemas.results import Chapter, unwrapped

# More than this side by side are gathered into groups.
_MOST_CHAPTERS = 30
_DEEPEST = 3
# Headings are no guide when one of them has more than this share of the sentences.
_LOPSIDED = 0.8
# Less than this before the first heading is a title page, and belongs to the first chapter.
_FEWEST_WORDS = 40
# A longer chapter is divided, unless it is already this small a share of its source.
_MAX_SECONDS = 600
_MAX_WORDS = 3000
_SMALL_SHARE = 1 / 16
_FEWEST_TERMS = 3
# Of a cut inside a paragraph, and of one where a new subject is announced.
_MID_PARAGRAPH_COST, _ANNOUNCED_COST = 8.0, -4.0


class _Opening(NamedTuple):
    """A chapter's first sentence, its first character, and its heading if it has one."""

    row: int
    start: int
    heading: str | None = None
    level: int = 0


def find_chapters(analysis: Analysis, scores: Scores) -> list[Chapter]:
    """`scores` are those of `auto`."""
    boilerplate, fitness = is_boilerplate(scores), fitness_of(analysis, scores)
    titles, summaries = Titles(analysis, boilerplate, fitness), Summaries(analysis, fitness)
    telling = ~boilerplate & (analysis.lengths >= _FEWEST_TERMS)
    return [
        chapter
        for source, rows in enumerate(analysis.source_rows)
        if rows.start < rows.stop
        for chapter in _Source(analysis, source, titles, summaries, telling).chapters()
    ]


class _Source:
    def __init__(
        self, analysis: Analysis, source: int, titles: Titles, summaries: Summaries, telling: Flags
    ) -> None:
        self._analysis, self._titles, self._summaries = analysis, titles, summaries
        self._telling = telling
        self._source, self._document = source, analysis.documents[source]
        self._rows = rows = analysis.source_rows[source]
        self._headings = [
            _Opening(
                rows.start + int(analysis.blocks[rows].searchsorted(entry.block)),
                self._document.blocks[entry.block].start,
                entry.title,
                entry.level,
            )
            for entry in contents(self._document)
        ]

    def chapters(self) -> list[Chapter]:
        first = _Opening(self._rows.start, 0)
        end = _Opening(self._rows.stop, len(self._document.text))
        openings = self._at_headings(first, end)
        largest = max(pairwise([*openings, end]), key=lambda pair: pair[1].row - pair[0].row)
        lopsided = largest[1].row - largest[0].row > _LOPSIDED * (end.row - first.row)
        if len(openings) == 2 and self._is_over_most(*largest):
            # A title over all but an appendix: its sections are the chapters.
            own, *inner = self._at_headings(*largest)
            openings[:1] = [own if own.heading else largest[0], *inner]
        if sum(each.heading is not None for each in openings) < 2 or (
            lopsided and not self._inside(*largest)
        ):
            # A lone heading may be a stray line, so the text on each side of it is still divided.
            openings = [
                each
                for opening, following in pairwise([*openings, end])
                for each in (opening, *self._at_shifts(opening, following))
            ]
        elif len(openings) > _MOST_CHAPTERS:
            groups = [first, *self._at_shifts(first, end, among=openings)]
            openings = groups if len(groups) > 1 else openings
        elif not openings[0].heading:
            # What comes before the first chapter goes by the name of the whole.
            title = self._analysis.titles[self._source]
            above = min(each.level for each in self._headings) - 1
            openings[0] = first._replace(heading=title and unwrapped(title), level=above)
        openings = self._worth_listing(openings, end) or openings
        openings[0] = openings[0]._replace(row=first.row, start=0)
        return self._described(openings, end, depth=1)

    def _is_over_most(self, opening: _Opening, end: _Opening) -> bool:
        is_first = opening.row == self._rows.start and opening.heading is not None
        is_most = 2 * (end.row - opening.row) > self._rows.stop - self._rows.start
        return is_first and is_most and len(self._inside(opening, end)) > 2

    def _worth_listing(self, openings: list[_Opening], end: _Opening) -> list[_Opening]:
        """A title page or a line of a form says nothing, and is left to its neighbour."""

        def says_something(opening: _Opening, following: _Opening) -> bool:
            rows = slice(opening.row, following.row)
            if opening.row == self._rows.start and (following.heading or "").lower() == "abstract":
                return False
            is_a_section = opening.heading and self._analysis.words[rows].sum() >= _FEWEST_WORDS
            return bool(is_a_section or self._telling[rows].any())

        return [pair[0] for pair in pairwise([*openings, end]) if says_something(*pair)]

    def _inside(self, opening: _Opening, end: _Opening) -> list[_Opening]:
        """The headings between the two that have a sentence after them."""
        first, last = (
            bisect_left(self._headings, own.start, key=attrgetter("start"))
            for own in (opening, end)
        )
        return [
            each
            for each in self._headings[first:last]
            if each.row < end.row
            and not (each.heading == opening.heading and each.row == opening.row)
            and (opening.heading is None or each.level > opening.level)
        ]

    def _at_headings(self, opening: _Opening, end: _Opening) -> list[_Opening]:
        """At the highest level that has more than one, and any above it. The first is at the
        start, and has no heading if much comes before that."""
        inside = self._inside(opening, end)
        levels = sorted(each.level for each in inside)
        high = [each for each in inside if each.level <= levels[min(1, len(levels) - 1)]]
        # Of those with no sentence between them, the last is the one that the text comes under.
        found = list({each.row: each for each in high}.values())
        if found and self._analysis.words[opening.row : found[0].row].sum() < _FEWEST_WORDS:
            return [found[0]._replace(row=opening.row), *found[1:]]
        return [_Opening(opening.row, opening.start), *found]

    def _at_shifts(
        self, opening: _Opening, end: _Opening, among: Sequence[_Opening] = ()
    ) -> list[_Opening]:
        """Where the topic shifts after `opening`: anywhere, or only at one of `among`."""
        analysis, document, rows = self._analysis, self._document, slice(opening.row, end.row)
        blocks, words = analysis.blocks[rows], analysis.words[rows]
        mid_paragraph: Flags = np.diff(blocks, prepend=-1) == 0
        longest = _MAX_SECONDS / max(document.cues[-1].end_time, 1) if document.cues else None
        share = max(longest or _MAX_WORDS / words.sum(), _SMALL_SHARE)
        offsets = analysis.entries.offsets[rows.start : rows.stop + 1]
        columns = analysis.entries.columns[offsets[0] : offsets[-1]]
        costs = np.where(mid_paragraph, _MID_PARAGRAPH_COST, 0.0)
        announcing = [row for row in self._titles.announced if rows.start <= row < rows.stop]
        costs[np.array(announcing, int) - rows.start] = _ANNOUNCED_COST
        shifts = find_shifts(columns, offsets - offsets[0], costs, words / words.sum() / share)[1:]
        if among:
            places = np.array([each.row - rows.start for each in among])
            nearest = sorted({int(np.abs(places - shift).argmin()) for shift in shifts} - {0})
            return [_Opening(among[at].row, among[at].start) for at in nearest]
        return [
            _Opening(
                rows.start + shift,
                int(analysis.starts[rows.start + shift])
                if mid_paragraph[shift]
                else document.blocks[blocks[shift]].start,
            )
            for shift in shifts
        ]

    def _described(self, openings: list[_Opening], end: _Opening, depth: int) -> list[Chapter]:
        chapters = []
        for opening, following in pairwise([*openings, end]):
            parts = self._at_headings(opening, following) if depth < _DEEPEST else []
            # What comes before a chapter's first section is its own text.
            parts = [part for part in parts if part.heading]
            sections = self._described(parts, following, depth + 1) if parts else []
            if len(sections) == 1 and parts[0].row == opening.row and not opening.heading:
                chapters.append(sections[0].model_copy(update={"start": opening.start}))
            else:
                chapters.append(self._chapter(opening, following, sections))
        return chapters

    def _chapter(self, opening: _Opening, following: _Opening, sections: list[Chapter]) -> Chapter:
        document, rows = self._document, slice(opening.row, following.row)
        end = opening.start + len(document.text[opening.start : following.start].rstrip())
        start_time, end_time = document.times_of(opening.start, end)
        title = opening.heading or self._titles.of(rows)
        summary = self._summaries.of(rows, title)
        return Chapter(
            title=title or summary[:60],
            summary=summary,
            source=self._source,
            start=opening.start,
            end=end,
            page=document.page_at(opening.start),
            start_time=start_time,
            end_time=end_time,
            sections=sections,
        )
