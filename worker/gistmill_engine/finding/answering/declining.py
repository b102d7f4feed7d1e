"""The signals of whether the best sentences answer a question at all."""

import numpy as np

from gistmill_engine.arrays import Integers, probability
from gistmill_engine.finding.answering.asking import comparisons_in, names_in, wants_yes_or_no
from gistmill_engine.finding.answering.expecting import expected_by
from gistmill_engine.finding.answering.passages import Passages
from gistmill_engine.finding.answering.retrieving import Signals
from gistmill_engine.finding.answering.words import WordIndex, stems_of
from gistmill_engine.models.encoders import Encoder
from gistmill_engine.text.tokens import terms_of

_SENTENCES, _MOST_TERMS = 3, 100
# Between these, each further term makes a question likelier to ask for what the text lacks.
_TERMS = (2, 6)
# Below this, the judge is sure of "no". Its "yes" is less to be trusted.
_DOUBT = -1.5
# Ten times a cosine.
_RELATED = 3
_OF_EXPOSITION = ("bias", "reranker", "judge")


def from_signals(question: str, signals: Signals) -> dict[str, float]:
    """`signals` are in the order of the last ranking."""
    expected = expected_by(question)
    evidence = {
        "yes_or_no": wants_yes_or_no(question),
        "common": signals["common"][0],
        "number": signals["number"][0],
        "lacks_number": bool(expected and expected.is_number) and not signals["number"][0],
        # A text's opening is the guess when nothing fits a question for a fact.
        "opening": signals["opening"][0] * (not wants_yes_or_no(question)),
        "lacks_key": signals["lacks_key"][:_SENTENCES].mean(),
        # Only of the very question, and not of one like it, is it sure what words an answer has.
        "surely_lacks_key": 2 * signals["lacks_key"][0] * signals["common"][0] ** 3,
        # Every row of a table fits a question about a column, so its own cells must match too.
        "named_row": signals["table_row"][0] * (signals["words"][0] > 0),
    }
    if "reranker" in signals:
        # The judge never met a sentence that had nothing to do with its question, and may pass one.
        is_wordless = not signals["coverage"].any()
        evidence["unrelated"] = is_wordless * max(_RELATED - signals["cosine"][0], 0)
        evidence["reranker"] = signals["reranker"][:_SENTENCES].max()
        # It scores a sentence high for naming the question's subject, even with no answer.
        evidence["on_subject"] = float(probability(2 * evidence["reranker"] + 1))
    if "judge" in signals:
        evidence["judge"] = signals["judge"][:_SENTENCES].max()
        evidence["judge_denies"] = min(evidence["judge"] - _DOUBT, 0)
    return evidence


def from_words(
    question: str, passages: Passages, words: WordIndex, best: int, signals: Signals
) -> dict[str, float]:
    """What is asked for and not in the text. The question must be in the text's language."""
    language, is_row = passages.analysis.language, signals["table_row"][0]
    unknown = words.rarest_unknown(question)
    said = passages.in_context(best)
    unmet = stems_of(names_in(question), language) - stems_of(said, language)
    unmet |= comparisons_in(question) - comparisons_in(said)
    return {
        "terms": np.log1p(np.clip(len(stems_of(question, language)), *_TERMS)),
        "rarest_unknown": unknown,
        # A table holds only the rows and columns that it names, but for a word such as "revenue".
        "row_unknown": is_row * unknown * (signals["common"][0] < 0.5),
        "row_lacks_name": 3 * is_row * bool(unmet),
    }


def by_kind_of_text(evidence: dict[str, float], exposition: float) -> dict[str, float]:
    """The models learned on exposition, so there their word counts for more than elsewhere."""
    share = exposition * (1 - evidence["common"])
    inside = {f"exposition_{name}": share * evidence[name] for name in _OF_EXPOSITION}
    outside = {name: (1 - share) * evidence[name] for name in ("score", "number", "on_subject")}
    return evidence | inside | outside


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
