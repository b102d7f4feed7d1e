"""Turning any method's scores toward a query."""

import re

import numpy as np

from gistmill_engine.arrays import Flags, Scores, share_of_best
from gistmill_engine.finding.answering.asking import is_question
from gistmill_engine.finding.answering.finder import Finder, Found
from gistmill_engine.finding.ranker.features import nearby
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.schemas.results import Notice

# Words that ask about a discussion, and are not its subject.
_FRAMING = re.compile(
    r"\b(?:summari[sz]e|summary|discuss\w*|think|thought|say|said|talk\w*|regarding|opinions?"
    r"|views?|meeting|team|group|explain|describe|tell|mention\w*|presentation)\b",
    re.IGNORECASE,
)
# In a text this long, an answer is a passage whose sentences need not repeat the question.
_LONG_TEXT = 400
_NAMED_SPEAKER = 2.5
# A text with none of a query's words is about it if some sentence's cosine with it is this high.
_RELATED = 0.3
# What likeness in meaning counts for, beside shared words.
_MEANING = 0.3
# What it counts for to stand among sentences that match, in speech and in writing.
_SPOKEN_REACH, _WRITTEN_REACH = 2.5, 0.3
_TOPIC_WORDS = 3
# The scores of the best answers, and the most that another sentence gets beside them.
_ANSWERS, _OTHERS = (1, 0.9, 0.8), 0.5
# In speech, what surrounds the best answer beats another that has under this share of its chance.
_RIVAL = 0.4


def focus(
    analysis: Analysis, scores: Scores, query: str, finder: Finder, found: Found
) -> tuple[Scores, list[Notice]]:
    """Scores from 0 to 1, and a warning if nothing answers the query."""
    outline, prose = Outline(analysis), finder.passages.prose_rows
    subject, named = _without_speakers(outline, query)
    words = finder.words.matches(
        _FRAMING.sub(" ", subject) if analysis.language == "en" else subject
    )
    if not words.any() and not named.any():
        words = finder.words.matches(subject)
    is_related = words.any() or named.any() or found.likeness.max() >= _RELATED
    if not (is_related or found.is_answered):
        return scores, [_not_found("so this is a general summary")]

    likeness = found.likeness[prose]
    meaning = share_of_best(np.maximum(likeness - np.median(likeness), 0)) ** 2
    matches = share_of_best(share_of_best(words[prose]) + _MEANING * meaning)
    passage = 0.5 * share_of_best(nearby(matches**2, 5)) + share_of_best(nearby(matches**2, 60))
    reach = min(analysis.sentence_count / _LONG_TEXT, 1) * (
        _SPOKEN_REACH if outline.is_spoken else _WRITTEN_REACH
    )
    worth = (scores + 0.02) ** 0.6 * np.where(named, _NAMED_SPEAKER, 1)
    focused = share_of_best((matches + reach * passage + 0.02) * worth)
    # However short the summary, it has the best answers.
    is_topic = words.any() and len(query.split()) <= _TOPIC_WORDS and not is_question(query)
    if is_topic or (outline.is_spoken and (_FRAMING.search(query) or named.any())):
        best, is_missed = [int((matches * worth**0.3 + 1e-3 * worth).argmax())], False
        focused /= 1.1
    else:
        is_prose = np.isin(found.rows, prose)
        least = outline.is_spoken * _RIVAL * found.chances.max(where=is_prose, initial=0)
        best = prose.searchsorted(found.rows[is_prose & (found.chances >= least)]).tolist()
        is_missed = not found.is_answered and is_question(query)
        focused *= _OTHERS
    for row, score in zip(best, _ANSWERS, strict=False):
        focused[row] = score
    return share_of_best(focused), [_not_found("so these are the nearest sentences")] * is_missed


def _not_found(consequence: str) -> Notice:
    return Notice(
        code="query_not_found", message=f"Nothing in the text seems to answer this, {consequence}."
    )


def _without_speakers(outline: Outline, query: str) -> tuple[str, Flags]:
    """The rest of the query, and the sentences of any speaker whom it names."""
    named = np.zeros(len(outline.speaker_names), dtype=bool)
    for index, name in enumerate(outline.speaker_names):
        if name and name.lower() in query.lower():
            query, times = re.subn(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", " ", query)
            named[index] = times > 0
    return query, named[outline.speakers]
