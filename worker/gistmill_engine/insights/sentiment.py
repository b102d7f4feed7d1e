"""The sentiment of a whole text, of its sections and of its sentences."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from statistics import fmean

import numpy as np

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.insights.polarity import positivity, tone_of
from gistmill_engine.text.analysis import PROSE, Analysis
from gistmill_engine.text.places import sentence_at
from gistmill_shared.schemas.documents import Block, Document
from gistmill_shared.schemas.results import Sentence, Sentiment, Span

_Rater = Callable[[str], float]

_PASSAGES = 3
# A sentence less likely than this to be on one side is on neither.
_CLEAR = 0.85
# Where under this share of a text is on one side, most of what seems to be is misread.
_RARE = 0.2
_SURE = 0.94
# Fewer sections than this are the parts of one opinion, or too few to give a proportion.
_MANY_SECTIONS = 5
# A section with more paragraphs than this is a run of opinions, and not one.
_LONGEST_OPINION = 8


def find_sentiment(analysis: Analysis, summary: Sequence[Sentence]) -> Sentiment:
    """Also gives each sentence of `summary` its own `sentiment`."""
    rate = _new_rater()
    for sentence in summary:
        sentence.sentiment = rate(sentence.text)
    sections = _sections(rate, analysis.documents)
    votes = _votes(rate, analysis.documents, sections)
    if len(analysis.documents) > 1 or len(votes) >= _MANY_SECTIONS:
        # One vote each: complaints run longer than praise, and would outweigh it.
        score = round(fmean(votes), 4)
    else:
        score = rate(analysis.documents[0].text)
    scores, around = _sentence_scores(rate, analysis), _paragraph_scores(rate, analysis)
    return Sentiment(
        label=tone_of(score),
        score=score,
        sections=sections,
        most_positive=_strongest(rate, analysis, scores, around),
        most_negative=_strongest(rate, analysis, 1 - scores, 1 - around),
    )


def sides(analysis: Analysis) -> tuple[Integers, float]:
    """Each sentence's side (1, -1, or 0 for neither), and the share of opinion that is positive."""
    rate = _new_rater()
    scores = _sentence_scores(rate, analysis)
    side = (scores >= _CLEAR).astype(np.int64) - (1 - scores >= _CLEAR)
    votes = _votes(rate, analysis.documents, _sections(rate, analysis.documents))
    if len(votes) >= _MANY_SECTIONS:
        return side, fmean(vote >= 0.5 for vote in votes)
    return side, fmean(side[side != 0] > 0) if side.any() else 0.5


def _new_rater() -> _Rater:
    """It remembers, since one text is often a sentence, a paragraph and a section."""
    return cache(lambda text: round(positivity(text), 4))


def _sentence_scores(rate: _Rater, analysis: Analysis) -> Scores:
    return np.array(list(map(rate, analysis.texts)))


def _paragraph_scores(rate: _Rater, analysis: Analysis) -> Scores:
    """For each sentence, the score of its paragraph or table row."""
    places = list(zip(analysis.sources.tolist(), analysis.blocks.tolist(), strict=True))
    scores = {}
    for source, block in set(places):
        document = analysis.documents[source]
        start, end, *_ = document.blocks[block]
        scores[source, block] = rate(document.text[start:end])
    return np.array([scores[place] for place in places])


def _sections(rate: _Rater, documents: Sequence[Document]) -> list[Span]:
    """Each of several sources; for one, what lies under each heading, or else each paragraph."""
    return [
        Span(source=source, start=start, end=end, score=rate(document.text[start:end]))
        for source, document in enumerate(documents)
        for start, end in (
            [(0, len(document.text))] if len(documents) > 1 else _parts(document.blocks)
        )
    ]


def _votes(rate: _Rater, documents: Sequence[Document], sections: Sequence[Span]) -> list[float]:
    """A score for each opinion: a source, a short section among many, or else a paragraph.

    A pasted review of two words looks like a heading, and must not merge those that follow it.
    """
    if len(documents) > 1:
        # A source that could not be read has no opinion.
        return [section.score for section in sections if documents[section.source].blocks]
    text, prose = documents[0].text, _prose(documents[0].blocks)
    starts = [block.start for block in prose]
    longest = _LONGEST_OPINION if len(sections) >= _MANY_SECTIONS else 1
    votes = []
    for section in sections:
        own = prose[bisect_left(starts, section.start) : bisect_left(starts, section.end)]
        if len(own) > longest:
            votes += [rate(text[block.start : block.end]) for block in own]
        elif own:
            votes.append(section.score)
    return votes


def _prose(blocks: Sequence[Block]) -> Sequence[Block]:
    return [block for block in blocks if block.kind in PROSE] or blocks


def _parts(blocks: Sequence[Block]) -> Iterator[tuple[int, int]]:
    openings = [
        index
        for index, (before, block) in enumerate(pairwise(blocks), 1)
        if block.kind == "heading" and before.kind != "heading"
    ]
    if openings:
        for first, last in pairwise([0, *openings, len(blocks)]):
            yield blocks[first].start, blocks[last - 1].end
    else:
        yield from ((block.start, block.end) for block in _prose(blocks))


def _strongest(
    rate: _Rater, analysis: Analysis, strengths: Scores, around: Scores
) -> list[Sentence]:
    """Only what is clearly on this side, in a paragraph that is too, unless there is no doubt."""
    is_rare = np.mean(around > 0.6) < _RARE
    clear = (strengths >= _CLEAR) & (around >= (_SURE if is_rare else _CLEAR))
    if not is_rare or len(analysis.documents) + analysis.blocks.max() < _MANY_SECTIONS:
        clear |= strengths >= _SURE
    passages: dict[str, Sentence] = {}
    order = np.argsort(-strengths - 3 * around, kind="stable")
    for row in order[clear[order]].tolist():
        if len(passages) == _PASSAGES:
            break
        passage = sentence_at(analysis, row, strengths[row])
        passage.sentiment = rate(passage.text)
        passages.setdefault(passage.text, passage)
    return list(passages.values())
