"""The one sentence that best says what a chapter is about."""

import re

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.insights.speech import capitalized, fluent, unpadded
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.cohesion import points_back
from gistmill_shared.schemas.results import unwrapped

_GOOD_WORDS = 12, 35
_SHORTLIST = 16
# What each fault leaves of a sentence's merit.
_FAULTS = [
    # A question, a lead-in, a scrap or code.
    (re.compile(r"[?:,]\W*$"), 0.3),
    (re.compile(r"[^\W_]$|^[a-z]+ "), 0.6),
    (re.compile(r"[{}=]|\w\(.*\);|://"), 0.3),
    # An instance, an aside, or something that the audience could see.
    (
        re.compile(r"(?i)\bfor (?:example|instance)\b|\b(?:let's say|suppose|going back|I mean)\b"),
        0.4,
    ),
    (
        re.compile(r"(?i)\b(?:here|this one|(?:can|you) see|on the screen|(?:last|this) slide)\b"),
        0.5,
    ),
    (re.compile(r"(?i)\b(?:(?:one|an) ?other|also|even|again|too|as well|I don't)\b"), 0.7),
    (re.compile(r"^(?:\(?\w{1,3}[.)] |Similarly|Lastly|Before,|By the way|Meaning)"), 0.6),
    (re.compile(r"^(?:Because|Which|Or|If|(?:So|And),? if|Yeah|No)\b"), 0.5),
]
_LEANING, _TAKEN, _DEFINING = 0.4, 0.2, 1.5
_DEFINES = re.compile(r"\b(?:(?:is|are) (?:an?|called)|called|known as|means|lets you|allows?)\b")
_SPOKEN_OPENING = re.compile(
    r"^(?:(?:So|And|But|Now|Well|Okay|OK|Anyway)\b(?! far| that),? )+(?=\S+ )"
)


def fitness_of(analysis: Analysis, scores: Scores) -> Scores:
    """`auto`'s scores, lowered where a sentence's length does not suit a list of chapters."""
    fewest, most = _GOOD_WORDS
    words = analysis.words
    return np.asarray(scores * np.minimum(words / fewest, 1) ** 2 * most / np.maximum(words, most))


class Summaries:
    def __init__(self, analysis: Analysis, fitness: Scores) -> None:
        self._analysis, self._fitness = analysis, fitness
        self._is_padded = analysis.is_verbatim
        self._taken: set[int] = set()

    def of(self, rows: slice, title: str) -> str:
        """Ask of a chapter's sections first. It then has a sentence of its own, if it can."""
        merits = self._merits(rows, title)
        best = (rows.start + np.argsort(-merits, kind="stable")[:_SHORTLIST]).tolist()
        row = max(best, key=lambda row: merits[row - rows.start] * self._form(row))
        self._taken.add(row)
        text, source = unwrapped(self._analysis.texts[row]), self._analysis.sources[row]
        if self._is_padded:
            return capitalized(unpadded(fluent(text)))
        if self._analysis.documents[source].cues and self._analysis.language == "en":
            return capitalized(_SPOKEN_OPENING.sub("", fluent(text))) or text
        return text

    def _form(self, row: int) -> float:
        text = self._analysis.texts[row]
        form = float(np.prod([left for fault, left in _FAULTS if fault.search(text)]))
        form *= _LEANING if points_back(self._analysis, row) else 1
        form *= _DEFINING if _DEFINES.search(text) else 1
        return form * (_TAKEN if row in self._taken else 1)

    def _merits(self, rows: slice, title: str) -> Scores:
        """A good sentence in itself, that comes early and has the words of the title and of the
        other sentences."""
        analysis, count = self._analysis, rows.stop - rows.start
        entries = analysis.entries
        own = slice(entries.offsets[rows.start], entries.offsets[rows.stop])
        owners, columns, weights = (
            entries.rows[own] - rows.start,
            entries.columns[own],
            analysis.weights[own],
        )
        terms = np.unique(columns, return_inverse=True)[1]
        others = np.bincount(terms, weights)[terms] - weights
        likeness = np.bincount(owners, weights * others, count)
        named = analysis.columns_of(title)
        on_title = np.bincount(owners, np.isin(columns, named), count) / max(len(named), 1)
        early = 1 + 2 / np.arange(1, count + 1)
        merit = self._fitness[rows] * (0.3 + likeness / (likeness.max() + 1e-9))
        return np.asarray(merit * (1 + 2 * on_title) * early)
