from math import log10

import pytest

import gistmill
from gistmill_engine.context import Source
from gistmill_engine.methods import tfidf
from gistmill_engine.readers import read_text
from gistmill_engine.text.analysis import analyse

TEXT = "Dams and dams flood valleys. The dam saves salmon. Salmon swim. It is what it is."


def test_scores_match_the_worked_example():
    analysis = analyse([read_text(Source("text", text=TEXT))], "en")
    shared, alone = log10(4 / 2), log10(4 / 1)
    expected = [(2 * shared + 2 * alone) / 4, (2 * shared + alone) / 3, (shared + alone) / 2, 0]
    assert tfidf.score(analysis) == pytest.approx(expected)


def test_the_top_percent_comes_back_in_source_order():
    result = gistmill.summarize(TEXT, method="tfidf", percent=50)
    assert result.summary == "Dams and dams flood valleys. Salmon swim."
