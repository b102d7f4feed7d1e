"""Chapters: each source cut at its headings or, failing those, where its topic shifts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.insights.keywords import Phrases
from gistmill_engine.insights.topic_shifts import find_shifts
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.stop_words import FILLERS
from gistmill_shared.schemas.documents import Block, Document
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Chapter, Keyword, unwrapped

# Headings are no guide when one of them has more than this share of the sentences.
_LOPSIDED = 0.8
# A longer chapter is divided, unless it is already this small a share of its source.
_MAX_SECONDS = 600
_MAX_WORDS = 3000
_SMALL_SHARE = 1 / 24
_UNASKED_SECONDS = 20 * 60
_GOOD_WORDS = 12, 40
_TITLE_PHRASES = 3


class _Opening(NamedTuple):
    """A chapter's first sentence, its first character, and its heading if it has one."""

    row: int
    start: int
    heading: str | None = None


def wants_chapters(documents: Sequence[Document], options: Options) -> bool:
    """Asked for, or a long recording, its subtitles or its stored transcript."""
    return "chapters" in options.include or any(
        (document.duration or document.cues[-1].end_time) > _UNASKED_SECONDS
        for document in documents
        if document.cues
    )


def find_chapters(analysis: Analysis) -> list[Chapter]:
    phrases, readability = Phrases(analysis), _readability(analysis)
    chapters = []
    for source, opening, following in _divisions(analysis):
        document, rows = analysis.documents[source], slice(opening.row, following.row)
        end = opening.start + len(document.text[opening.start : following.start].rstrip())
        start_time, end_time = document.times_of(opening.start, end)
        best = opening.row + (_likeness(analysis, rows) * readability[rows]).argmax()
        summary = unwrapped(analysis.texts[best])
        chapters.append(
            Chapter(
                title=opening.heading or _title(phrases.best(rows, _TITLE_PHRASES), summary),
                summary=summary,
                source=source,
                start=opening.start,
                end=end,
                page=document.page_at(opening.start),
                start_time=start_time,
                end_time=end_time,
            )
        )
    return chapters


def _divisions(analysis: Analysis) -> Iterator[tuple[int, _Opening, _Opening]]:
    """Each chapter's source, its opening, and the opening of what follows it."""
    for source, rows in enumerate(analysis.source_rows):
        if rows.start < rows.stop:
            document = analysis.documents[source]
            first, *rest = _openings(analysis, document, rows)
            edges = first._replace(start=0), *rest, _Opening(rows.stop, len(document.text))
            yield from ((source, *pair) for pair in pairwise(edges))


def _openings(analysis: Analysis, document: Document, rows: slice) -> list[_Opening]:
    headed = _at_headings(document, analysis.blocks[rows], rows) or [_Opening(rows.start, 0)]
    if sum(opening.heading is not None for opening in headed) > 1:
        return headed
    # A lone heading may be a stray line, so the text on each side of it is still divided.
    openings = []
    for opening, following in pairwise([*headed, _Opening(rows.stop, 0)]):
        _, *shifts = _at_shifts(analysis, document, slice(opening.row, following.row))
        openings += [opening, *shifts]
    return openings


def _at_headings(document: Document, blocks: Integers, rows: slice) -> list[_Opening]:
    """`blocks` has each sentence's block. A heading with no sentence under it opens nothing."""
    openings = {rows.start: _Opening(rows.start, 0)}
    for first, heading in _heading_runs(document.blocks):
        row = rows.start + int(np.searchsorted(blocks, first))
        title = unwrapped(document.text[heading.start : heading.end]).strip("# ")
        openings[row] = _Opening(row, document.blocks[first].start, title)
    openings.pop(rows.stop, None)
    lopsided = np.diff([*openings, rows.stop]).max() > _LOPSIDED * len(blocks)
    return [] if lopsided else list(openings.values())


def _heading_runs(blocks: Sequence[Block]) -> Iterator[tuple[int, Block]]:
    """Where each run of headings begins, and its last, which is the one the text comes under."""
    first = 0
    for index, (block, following) in enumerate(pairwise(blocks)):
        if block.kind != "heading":
            first = index + 1
        elif following.kind != "heading":
            yield first, block


def _at_shifts(analysis: Analysis, document: Document, rows: slice) -> list[_Opening]:
    blocks = analysis.blocks[rows]
    mid_paragraph = np.diff(blocks, prepend=-1) == 0
    words = analysis.words[rows]
    longest = _MAX_SECONDS / max(document.cues[-1].end_time, 1) if document.cues else None
    share = max(longest or _MAX_WORDS / max(words.sum(), 1), _SMALL_SHARE)
    sizes: Scores = words / max(words.sum(), 1) / share
    openings = []
    offsets = analysis.entries.offsets[rows.start : rows.stop + 1]
    columns = analysis.entries.columns[offsets[0] : offsets[-1]]
    for shift in find_shifts(columns, offsets - offsets[0], mid_paragraph, sizes):
        row, block = rows.start + shift, int(blocks[shift])
        start = analysis.starts[row] if mid_paragraph[shift] else document.blocks[block].start
        openings.append(_Opening(row, int(start)))
    return openings


def _title(phrases: Sequence[Keyword], summary: str) -> str:
    title = ", ".join(phrase.text for phrase in phrases) or summary[:60]
    # Not "IPhone".
    return title[0].upper() + title[1:] if title.split()[0].islower() else title


def _readability(analysis: Analysis) -> Scores:
    """From 0 to 1: how well each sentence would do alone, as a fluent statement of fair length."""
    tokens, words = analysis.tokens, analysis.words
    flaws = analysis.sum_tokens(tokens.are(FILLERS) | tokens.repeated)
    flaws += [text[0].islower() + text.endswith((",", "?", ":")) for text in analysis.texts]
    fewest, most = _GOOD_WORDS
    length = np.minimum(words / fewest, 1) ** 2 * most / np.maximum(words, most)
    return np.asarray(length * np.minimum(2 * analysis.lengths / words, 1) / (1 + flaws))


def _likeness(analysis: Analysis, rows: slice) -> Scores:
    """Each of these sentences' total cosine with the others, favouring the first few."""
    count, entries = rows.stop - rows.start, analysis.entries
    own = slice(entries.offsets[rows.start], entries.offsets[rows.stop])
    weights, terms = analysis.weights[own], np.unique(entries.columns[own], return_inverse=True)[1]
    others = np.bincount(terms, weights)[terms] - weights
    totals = np.bincount(entries.rows[own] - rows.start, weights * others, count)
    return np.asarray((totals + 1e-6) * (1 + 1 / np.arange(1, count + 1)))
