"""Asking an extractive model which of a few sentences holds the words that answer a question."""

import numpy as np

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.finding.answering.passages import Passages
from gistmill_engine.models.encoders import Encoder

# About what its window holds.
_CHARACTERS = 2000
_WIDEST_MARGIN = 15


def margins(reader: Encoder, question: str, passages: Passages, rows: Integers) -> Scores:
    """By how many logits each sentence's best span beats "there is no answer".

    The sentences are read as one passage, in the text's order, so that they compete.
    """
    chosen = set(rows.tolist())
    room = _room_for_each([len(passages.labelled(row)) for row in chosen])
    text, label, places = "", None, {}
    for row in sorted(chosen):
        if (own := passages.source_label(row) + passages.label(row)) != label:
            text, label = text + own, own
        start = len(text)
        text += passages.text(row)[:room] + " "
        places[row] = start, len(text) - 1
    # It was trained on questions with a capital and a question mark.
    asked = question[0].upper() + question[1:] + "?" * question[-1].isalnum()
    [(offsets, logits, null)] = reader.token_logits([(asked, text)])

    def margin(start: int, end: int) -> float:
        opens, closes = logits[(offsets[:, 0] >= start) & (offsets[:, 0] < end)].T
        return float((np.maximum.accumulate(opens) + closes).max(initial=-np.inf) - null.sum())

    return np.clip([margin(*places[row]) for row in rows], -_WIDEST_MARGIN, _WIDEST_MARGIN)


def _room_for_each(lengths: list[int]) -> int:
    """Only the longest sentences are cut, and no more than is needed."""
    left = _CHARACTERS
    for done, length in enumerate(sorted(lengths)):
        if length * (len(lengths) - done) > left:
            return left // (len(lengths) - done)
        left -= length
    return _CHARACTERS
