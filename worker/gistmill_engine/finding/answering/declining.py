"""The signals of whether the best sentences answer a question at all."""

import numpy as np

from gistmill_engine.arrays import Integers, probability
from gistmill_engine.finding.answering.asking import wants_yes_or_no
from gistmill_engine.finding.answering.expecting import expected_by
from gistmill_engine.finding.answering.passages import Passages
from gistmill_engine.finding.answering.retrieving import Signals
from gistmill_engine.models.encoders import Encoder
from gistmill_engine.text.tokens import terms_of

_OF_THE_BEST = ("common", "number", "words")
_OF_ANY = ("reranker", "reader_sure")
_SENTENCES, _MOST_TERMS = 3, 100


def from_signals(question: str, signals: Signals) -> dict[str, float]:
    """`signals` are in the order of the last ranking."""
    expected = expected_by(question)
    evidence = {
        "yes_or_no": wants_yes_or_no(question),
        "lacks_number": bool(expected and expected.is_number) and not signals["number"][0],
        # A text's opening is the guess when nothing fits a question for a fact.
        "opening": signals["opening"][0] * (not wants_yes_or_no(question)),
        "lacks_key": signals["lacks_key"][:_SENTENCES].mean(),
        "all_lack_key": signals["lacks_key"].min(),
        # Every row of a table fits a question about a column, so its own cells must match too.
        "named_row": signals["table_row"][0] * (signals["words"][0] > 0),
        **{name: signals[name][0] for name in _OF_THE_BEST},
        **{name: signals[name][:_SENTENCES].max() for name in _OF_ANY if name in signals},
    }
    if "reranker" in evidence:
        # It scores a sentence high for naming the question's subject, even with no answer.
        evidence["on_subject"] = float(probability(2 * evidence["reranker"] + 1))
    return evidence


def least_met(question: str, passages: Passages, rows: Integers, encoder: Encoder) -> float:
    """The lowest cosine between a word of the question and its nearest in the best sentences.

    A text that has no answer often fits all of a question but one word.
    """
    best = " ".join(map(passages.labelled, rows[:_SENTENCES].tolist()))
    asked, given = (
        list(dict.fromkeys(terms_of(text, passages.analysis.language)))[:_MOST_TERMS]
        for text in (question, best)
    )
    if not asked or not given:
        return 0.7
    return float(np.min((encoder.vectors(asked) @ encoder.vectors(given).T).max(axis=1)))
