from math import exp, sqrt

import pytest
from rouge_score.rouge_scorer import RougeScorer

from gistmill.evaluation.findings import estimate
from gistmill.evaluation.metrics import best_sentences, measure
from tests.samples import SENTENCES


def test_every_metric_matches_the_worked_example():
    scores = measure("The dam opened on Monday.", ["The dam opened on Monday at noon."], "en")
    expected = [10 / 12, 8 / 10, 10 / 12, exp(1 - 7 / 5), 5 / sqrt(5 * 7)]
    assert scores == pytest.approx([100 * value for value in expected])


def test_english_rouge_is_rouge_scores_own_with_stemming():
    summary, reference = " ".join(SENTENCES[:3]), "Dams supplied farmers' towns; prices fell."
    scorer = RougeScorer(["rouge1", "rouge2", "rougeL"], use_stemmer=True)
    expected = [100 * each.fmeasure for each in scorer.score(reference, summary).values()]
    assert measure(summary, [reference], "en")[:3] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("language", "summary", "reference"),
    [("hi", "बांध सोमवार को खुला।", "बांध सोमवार रात टूटा।"), ("zh", "大坝启用。", "大坝关闭。")],
)
def test_other_scripts_are_scored(language, summary, reference):
    assert measure(summary, [reference], language)[:2] == pytest.approx([50, 100 / 3])


def test_a_summary_without_words_scores_zero():
    assert measure("...", ["The dam opened."], "en") == [0] * 5


def test_the_best_sentences_are_those_the_reference_was_written_from():
    reference = "The river dam opened on Monday. The council has promised a fish ladder."
    assert best_sentences([*SENTENCES, SENTENCES[0]], reference, "en") == {0, 6}
    assert best_sentences(SENTENCES, "Nothing alike.", "en") == set()


def test_the_interval_is_about_two_standard_errors_each_way():
    found = estimate([0, 1] * 200)
    assert (found.low, found.mean, found.high) == pytest.approx((0.451, 0.5, 0.549), abs=0.006)
