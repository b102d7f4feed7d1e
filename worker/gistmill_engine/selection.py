"""Choosing sentences from their scores: length, repeats and order, for every method."""

import math

import numpy as np

from gistmill_engine.text.analysis import Analysis, Scores
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options

_REDUNDANCY_PENALTY = 0.7


def select(analysis: Analysis, scores: Scores, options: Options) -> list[int]:
    """The chosen rows, in source order. `scores` run from 0 to 1."""
    distinct = list({text: row for row, text in reversed(list(enumerate(analysis.texts)))}.values())
    open_rows = np.zeros(analysis.sentence_count, dtype=bool)
    open_rows[distinct] = True
    if options.min_score is not None:
        open_rows &= scores >= options.min_score * scores.max()
    costs, budget = _budget(analysis, options, len(distinct))
    likeness = np.zeros(analysis.sentence_count)
    chosen: list[int] = []
    while (fitting := open_rows & (costs <= budget)).any():
        row = int(np.where(fitting, scores - _REDUNDANCY_PENALTY * likeness, -np.inf).argmax())
        chosen.append(row)
        open_rows[row] = False
        budget -= costs[row]
        if options.method == "auto":
            likeness = np.maximum(likeness, analysis.vectors @ analysis.vectors[[row]].toarray()[0])
    return sorted(chosen) or [int(scores.argmax())]


def _budget(analysis: Analysis, options: Options, candidates: int) -> tuple[Scores, float]:
    """What each sentence costs, and how much there is to spend."""
    if options.words:
        return analysis.words.astype(float), options.words
    if options.seconds:
        return _durations(analysis), options.seconds
    if options.min_score is not None:
        count = candidates
    elif options.percent:
        count = math.ceil(round(candidates * options.percent / 100, 9))
    else:
        count = options.sentences or min(max(math.ceil(candidates / 5), 3), 12)
    return np.ones(analysis.sentence_count), count


def _durations(analysis: Analysis) -> Scores:
    if not all(document.cues for document in analysis.documents):
        raise GistmillError("unsupported_option", "`seconds` needs a recording or subtitles.")
    spans = zip(analysis.sources, analysis.starts, analysis.ends, strict=True)
    times = np.array([analysis.documents[source].times_of(*span) for source, *span in spans])
    return np.asarray(times[:, 1] - times[:, 0])
