"""Choosing what the model reads: the best of the text, and something of every stretch of it."""

import re

import numpy as np

from gistmill_engine.finding.answering.words import bm25
from gistmill_engine.finding.selection import select
from gistmill_engine.text.cohesion import points_back
from gistmill_engine.writing.brief import Brief
from gistmill_shared.schemas.options import Options

# One sentence is read for coverage alone, for each so many words that are read.
_WORDS_FOR_A_STRETCH = 120
_MINUTES = re.compile(
    r"\b(?:action items?|actions|tasks|to-?dos?|next steps|decisions|minutes)\b", re.IGNORECASE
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


def worth_reading(brief: Brief, words: int) -> list[int]:
    """About `words` words at most, as rows in source order."""
    analysis = brief.analysis
    if brief.size <= words and not (brief.options.query or brief.balance):
        rows = set(np.flatnonzero(analysis.distinct).tolist())
    else:
        best = select(analysis, brief.scores, Options(words=words), brief.balance)
        best.sort(key=lambda row: -brief.scores[row])
        rows, room = set(), words
        for row in [*_spread(brief, words), *_asked_for(brief, words), *best]:
            # "He" and "However" are misread without the sentence before them.
            needed = {row, row - points_back(analysis, row)} - rows
            cost = int(analysis.words[list(needed)].sum())
            if cost <= room or not rows:
                rows |= needed
                room -= cost
    return sorted(row for row in rows if not _gives_orders(brief, row)) or sorted(rows)


def _spread(brief: Brief, words: int) -> list[int]:
    """The best row of each source, and of each of some even stretches of the whole."""
    if brief.options.query or brief.balance:
        return []
    analysis, count = brief.analysis, max(words // _WORDS_FOR_A_STRETCH, 1)
    ends = analysis.words.cumsum()
    cuts = np.searchsorted(ends, np.linspace(0, ends[-1], count + 1)[1:-1])
    stretches = np.split(np.arange(analysis.sentence_count), cuts)
    if len(analysis.documents) <= 2 * count:
        stretches += [np.arange(own.start, own.stop) for own in analysis.source_rows]
    return [int(own[brief.scores[own].argmax()]) for own in reversed(stretches) if len(own)]


def _asked_for(brief: Brief, words: int) -> list[int]:
    """Up to half of the reading goes to what the instructions name, the likeliest first."""
    analysis, instructions = brief.analysis, brief.options.instructions
    if not instructions:
        return []
    if analysis.language == "en" and _MINUTES.search(instructions):
        from gistmill_engine.insights.likeness import Likeness
        from gistmill_engine.insights.minutes import find_minutes

        likeness = Likeness(analysis, brief.context, brief.warnings)
        minutes = find_minutes(analysis, likeness, brief.context)
        said = {
            (own.source, own.start): own.score
            for minute in minutes.actions + minutes.decisions
            for own in minute.sentences
        }
        places = zip(analysis.sources.tolist(), analysis.starts.tolist(), strict=True)
        merits = np.array([said.get(place, 0) for place in places])
    else:
        merits = bm25(analysis, analysis.columns_of(instructions)) * brief.scores
    rows = np.argsort(-merits, kind="stable")[: np.count_nonzero(merits)]
    return [int(row) for row in rows[analysis.words[rows].cumsum() <= words / 2]]


def _gives_orders(brief: Brief, row: int) -> bool:
    """A small model obeys a sentence that is addressed to it, so it is shown none."""
    texts = brief.analysis.texts
    while row and not _ORDER.search(texts[row]) and _GOES_ON.match(texts[row]):
        row -= 1
    return bool(_ORDER.search(texts[row]))
