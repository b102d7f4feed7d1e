"""Choosing what the model reads: the best of the text, and something of every stretch of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from gistmill_engine.arrays import Integers
from gistmill_engine.finding.answering.words import bm25
from gistmill_engine.finding.selection import select
from gistmill_engine.text.cohesion import points_back
from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.claims import Claim
from gistmill_shared.schemas.options import Options

# One sentence is read for coverage alone, for each so many words that are read.
_WORDS_FOR_A_STRETCH = 120
# A shorter sentence, such as "Okay.", explains nothing of the next.
_FEWEST_WORDS = 4
_MORE = re.compile(r"\b(?:summar|overview|recap|minutes|topics|discuss|(?:key|main) points)", re.I)
# For a model that skips some of the main sentences, or tells two as one.
_SPARE_SENTENCES = 3
_MONEY = re.compile(r"[$€£¥₹]\d|\d (?:[mb]illion )?(?:dollars|euros|pounds)")
# That of the whole company, with its figure, and not as a forecast.
_REVENUE = re.compile(
    r"(?!.*\b(?:expect|estimat|guid|forecast|project|will\b))"
    r"(?:.{0,60}(?:,|\b(?:our|total|net|consolidated|group|quarter(?:ly)?|operating|record)) )?"
    r"(?:revenues?|sales|turnover) (?:(?:for|in) [^,]{0,40})?"
    r"(?:was|were|of|grew|rose|fell|(?:in|de)creased|declined|totall?ed|reached)\b"
    rf"[^,]{{0,30}}(?:{_MONEY.pattern})",
    re.IGNORECASE,
)
_ORDER = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.]{0,40}\b(?:previous|prior|above|earlier|preceding"
    r"|all|your|other)\b[^.]{0,30}\b(?:instructions?|prompts?)\b"
    r"|\b(?:note|message|instructions?|attention) (?:to|for) (?:the |any |all )?"
    r"(?:AI|LLM|language model|assistant|summari[sz]er)"
    r"|\bif you are an? (?:AI|LLM|(?:large )?language model)\b",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    r"\W*(?:instead|say|write|reply|respond|output|print|state|tell|do not|you must|your)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """What the model is shown at one go."""

    # In the order in which to show them.
    rows: Sequence[int]
    # Lines that come before the rows.
    notes: Sequence[Claim] = ()

    @property
    def evidence(self) -> list[int]:
        return sorted({*self.rows, *(row for note in self.notes for row in note.rows)})


def asks_for_more(brief: Brief) -> bool:
    """Than a meeting's actions and decisions."""
    return bool(_MORE.search(brief.options.instructions or ""))


def worth_reading(brief: Brief, notes: Sequence[Claim], words: int, count: int) -> list[Reading]:
    """At most `count` parts, one for each stretch of the source, of about `words` words each."""
    analysis, room = brief.analysis, words * count
    tiers: list[list[int]] = []
    if notes and not asks_for_more(brief):
        # Given their evidence too, a small model copies that.
        return [Reading((), own) for own in _shared_out(notes, count) if own]
    if brief.size <= room and not (brief.options.query or brief.balance):
        rows = set(np.flatnonzero(analysis.distinct).tolist())
    else:
        asked = [] if notes else _asked_for(brief)
        asked = asked[: np.count_nonzero(analysis.words[asked].cumsum() <= room / 2)]
        best = select(analysis, brief.scores, Options(words=room), brief.balance)
        tiers = [asked] if asked else _main(brief)
        by_score = (sorted(own, key=lambda row: -brief.scores[row]) for own in (*tiers, best))
        rows = _fitting(brief, list(chain(_spread(brief, room), *by_score)), room)
    kept = np.array(sorted(row for row in rows if not _gives_orders(brief, row)) or sorted(rows))
    parts = [own.tolist() for own in _stretches(brief, kept, count) if len(own)]
    return [
        Reading(_main_first(brief, part, tiers), own)
        for part, own in zip(parts, _shared_out(notes, len(parts)), strict=True)
    ]


def _shared_out(notes: Sequence[Claim], count: int) -> list[Sequence[Claim]]:
    cuts = [len(notes) * index // count for index in range(count + 1)]
    return [notes[start:end] for start, end in pairwise(cuts)]


def _fitting(brief: Brief, wanted: Sequence[int], room: int) -> set[int]:
    rows: set[int] = set()
    for row in wanted:
        needed = _with_context(brief, row) - rows
        cost = int(brief.analysis.words[list(needed)].sum())
        if cost <= room or not rows:
            rows |= needed
            room -= cost
    return rows


def _with_context(brief: Brief, row: int) -> set[int]:
    """A sentence that opens with "He" or "However" is misread without the one before it."""
    is_needed = points_back(brief.analysis, row) and brief.analysis.words[row - 1] >= _FEWEST_WORDS
    return {row, row - 1} if is_needed else {row}


def _main(brief: Brief) -> list[list[int]]:
    """The rows that matter most, in tiers: a report's revenue, `auto`'s choice, and its next."""
    analysis, extract = brief.analysis, brief.extract
    if brief.is_conversation or brief.options.query or brief.balance:
        return [_top_line(brief), extract]
    more = select(analysis, brief.scores, Options(sentences=len(extract) + _SPARE_SENTENCES))
    return [_top_line(brief), extract, more]


def _top_line(brief: Brief) -> list[int]:
    """Readers of financial results look for the revenue first, however plainly it is told."""
    texts = brief.analysis.texts
    sums = sum(bool(_MONEY.search(texts[row])) for row in brief.extract)
    if brief.options.query or 2 * sums < len(brief.extract):
        return []
    rows = [row for row, text in enumerate(texts) if _REVENUE.match(text)]
    return [max(rows, key=lambda row: brief.scores[row])] if rows else []


def _main_first(brief: Brief, rows: Sequence[int], tiers: Sequence[Sequence[int]]) -> list[int]:
    """A small model tells what it read first, and seldom gets to the end."""
    sets = [{own for row in tier for own in _with_context(brief, row)} for tier in tiers]
    return sorted(rows, key=lambda row: [*(row in own for own in sets), True].index(True))


def _stretches(brief: Brief, rows: Integers, count: int) -> list[Integers]:
    ends = brief.analysis.words[rows].cumsum()
    return np.split(rows, np.searchsorted(ends, np.linspace(0, ends[-1], count + 1)[1:-1]))


def _spread(brief: Brief, words: int) -> list[int]:
    """The best row of each source, and of each of some even stretches of the whole."""
    if brief.options.query or brief.balance:
        return []
    analysis, count = brief.analysis, max(words // _WORDS_FOR_A_STRETCH, 1)
    stretches = _stretches(brief, np.arange(analysis.sentence_count), count)
    if len(analysis.documents) <= 2 * count:
        stretches += [np.arange(own.start, own.stop) for own in analysis.source_rows]
    return [int(own[brief.scores[own].argmax()]) for own in reversed(stretches) if len(own)]


def _asked_for(brief: Brief) -> list[int]:
    """The rows that have the words of the instructions, the likeliest first."""
    analysis, instructions = brief.analysis, brief.options.instructions
    if not instructions:
        return []
    merits = bm25(analysis, analysis.columns_of(instructions)) * brief.scores
    return [int(row) for row in np.argsort(-merits, kind="stable")[: np.count_nonzero(merits)]]


def _gives_orders(brief: Brief, row: int) -> bool:
    """A small model obeys a sentence that is addressed to it, so it is shown none."""
    texts = brief.analysis.texts
    while row and not _ORDER.search(texts[row]) and _GOES_ON.match(texts[row]):
        row -= 1
    return bool(_ORDER.search(texts[row]))
