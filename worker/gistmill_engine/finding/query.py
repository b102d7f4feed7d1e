"""Turning any method's scores toward a query."""

import re

import numpy as np
import Stemmer

from gistmill_engine.arrays import Flags, Integers, Scores, share_of_best
from gistmill_engine.context import Context
from gistmill_engine.finding.ranker.features import nearby
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.tokens import terms_of

_SATURATION, _LENGTH_EFFECT = 1.2, 0.75
# Words that frame a question, and are not its subject.
_FRAMING = re.compile(
    r"\b(?:summari[sz]e|summary|discuss\w*|think|thought|say|said|talk\w*|regarding|opinions?"
    r"|views?|meeting|team|group|explain|describe|tell|mention\w*|presentation)\b",
    re.IGNORECASE,
)
# In a text this long, an answer is a passage whose sentences need not repeat the question.
_LONG_TEXT = 400
_NAMED_SPEAKER = 2.5


def focus(analysis: Analysis, scores: Scores, query: str, context: Context) -> Scores | None:
    """Scores from 0 to 1, or None if the text has nothing that the query names."""
    outline = Outline(analysis)
    columns, named = _read(outline, query)
    if not len(columns) and not named.any():
        return None
    matches = share_of_best(bm25(analysis, columns))
    if not matches.any():
        return share_of_best(scores * np.where(named, 1, 0.1))
    passage = 0.5 * share_of_best(nearby(matches**2, 5)) + share_of_best(nearby(matches**2, 60))
    reach = min(analysis.sentence_count / _LONG_TEXT, 1) * (1 if outline.is_spoken else 0.3)
    worth = (scores + 0.02) ** 0.6 * np.where(named, _NAMED_SPEAKER, 1)
    focused = (matches + reach * passage + 0.02) * worth
    # However short the summary, it has the sentence that matches best.
    focused[(matches * worth**0.3).argmax()] = 1.1 * focused.max()
    return share_of_best(focused)


def bm25(analysis: Analysis, asked: Integers) -> Scores:
    """Okapi BM25 (Robertson and Zaragoza 2009), with each sentence as a document."""
    rows, columns, counts, _ = analysis.entries
    spread = analysis.sentence_frequency[asked]
    idf = np.zeros(len(analysis.terms))
    idf[asked] = np.log1p((analysis.sentence_count - spread + 0.5) / (spread + 0.5))
    lengths = analysis.lengths[rows] / max(analysis.lengths.mean(), 1e-9)
    damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * lengths)
    return analysis.sum_by_row(idf[columns] * counts * (_SATURATION + 1) / (counts + damping))


def _read(outline: Outline, query: str) -> tuple[Integers, Flags]:
    """The terms that the query asks about, and the sentences of any speaker whom it names."""
    analysis = outline.analysis
    named = np.zeros(len(outline.speaker_names), dtype=bool)
    for index, name in enumerate(outline.speaker_names):
        if name and name.lower() in query.lower():
            query, times = re.subn(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", " ", query)
            named[index] = times > 0
    if analysis.language != "en":
        return analysis.columns_of(query), named[outline.speakers]
    columns = _relatives(analysis, _FRAMING.sub(" ", query))
    if not len(columns) and not named.any():
        columns = _relatives(analysis, query)
    return columns, named[outline.speakers]


def _relatives(analysis: Analysis, query: str) -> Integers:
    """English terms are lemmas, but a query for "irrigation" should find "irrigate" too."""
    stem = Stemmer.Stemmer("english").stemWord
    stems = set(map(stem, terms_of(query, "en")))
    openings = tuple({each[0] for each in stems})
    found = [
        column
        for column, term in enumerate(analysis.terms)
        if term.startswith(openings) and stem(term) in stems
    ]
    return np.array(found, dtype=np.int64)
