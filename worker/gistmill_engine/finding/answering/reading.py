"""Asking an extractive model which of a few sentences holds the words that answer a question."""

import numpy as np

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.finding.answering.passages import Passages
from gistmill_engine.models.encoders import Encoder

# Sentences to a passage, and about as many characters as its window holds.
_TOGETHER, _CHARACTERS = 8, 2000
_WIDEST_MARGIN = 15


def margins(reader: Encoder, question: str, passages: Passages, rows: Integers) -> Scores:
    """By how many logits each sentence's best span beats "there is no answer".

    Several sentences are read as one passage, in the text's order, so that they compete.
    """
    groups = [rows[start : start + _TOGETHER].tolist() for start in range(0, len(rows), _TOGETHER)]
    joined = [_joined(passages, sorted(group)) for group in groups]
    # It was trained on questions with a capital and a question mark.
    asked = question[0].upper() + question[1:] + "?" * question[-1].isalnum()
    readings = reader.token_logits([(asked, text) for text, _ in joined])
    found = {}
    for (offsets, logits, null), (_, places) in zip(readings, joined, strict=True):
        for row, (start, end) in places.items():
            opens, closes = logits[(offsets[:, 0] >= start) & (offsets[:, 0] < end)].T
            best = (np.maximum.accumulate(opens) + closes).max(initial=-np.inf)
            found[row] = best - null.sum()
    return np.array([found[row] for row in rows.tolist()]).clip(-_WIDEST_MARGIN, _WIDEST_MARGIN)


def _joined(passages: Passages, rows: list[int]) -> tuple[str, dict[int, tuple[int, int]]]:
    """One passage, and where each row starts and ends in it."""
    room = _room_for_each([len(passages.labelled(row)) for row in rows])
    text, label, places = "", None, {}
    for row in rows:
        if (own := passages.source_label(row) + passages.label(row)) != label:
            text, label = text + own, own
        sentence = passages.statement(row)[:room]
        places[row] = len(text), len(text) + len(sentence)
        # Its tokens tell case apart, and a clause in capitals would be noise to it.
        text += (sentence.capitalize() if sentence.isupper() else sentence) + " "
    return text, places


def _room_for_each(lengths: list[int]) -> int:
    """Only the longest sentences are cut, and no more than is needed."""
    left = _CHARACTERS
    for done, length in enumerate(sorted(lengths)):
        if length * (len(lengths) - done) > left:
            return left // (len(lengths) - done)
        left -= length
    return _CHARACTERS
