import numpy as np
import pytest

import gistmill
from gistmill_engine.finding.selection import Balance, select
from gistmill_engine.readers.builder import DocumentBuilder, Spoken
from gistmill_engine.text.analysis import analyse
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from tests.reading import analysed


def chosen(scored, balance=None, **options):
    analysis = analysed(" ".join(scored))
    return select(analysis, np.array(list(scored.values())), Options(**options), balance)


def numbered(count):
    return {f"Gate g{n} leaks on day d{n}.": 1 - n / count for n in range(count)}


@pytest.mark.parametrize(("count", "expected"), [(2, 2), (10, 3), (26, 6), (200, 12)])
def test_the_default_is_a_fifth_within_3_to_12(count, expected):
    assert len(chosen(numbered(count))) == expected


@pytest.mark.parametrize("method", ["auto", "tfidf"])
def test_a_long_summary_is_the_best_sentences_too(method):
    scored = {text: 0.1 if n % 2 else 1.0 for n, text in enumerate(numbered(400))}
    assert chosen(scored, method=method, percent=50) == list(range(0, 400, 2))
    assert chosen(scored, method=method, words=1205) == list(range(0, 400, 2))


def test_auto_spreads_over_the_text_unless_it_has_a_query():
    scored = {f"Gate{n} leaks{n}.": 1 - n / 300 for n in range(100)}
    assert chosen(scored, sentences=3) == [0, 1, 2]
    assert max(chosen(scored, sentences=12)) > 30
    assert chosen(scored, sentences=12, query="gate") == list(range(12))


def test_min_score_is_a_share_of_the_best():
    assert chosen({"Dams hold.": 0.5, "Rivers run.": 1.0, "Fish swim.": 0.49}, min_score=0.5) == [
        0,
        1,
    ]


def test_words_is_a_ceiling_that_only_a_lone_sentence_may_pass():
    scored = {"The dam opened on Monday morning.": 1.0, "Farmers cheered loudly.": 0.1}
    assert chosen(scored, words=4) == [1]
    assert chosen(scored, words=2) == [0]


@pytest.mark.parametrize("method", ["auto", "tfidf"])
def test_room_left_over_is_not_filled_with_a_scrap(method):
    scored = {
        "The dam on the Tana opened on Monday.": 1.0,
        "Farmers expect two harvests a year from its canals.": 0.9,
        "Big news.": 0.8,
    }
    assert chosen(scored, method=method, words=11) == [0]


def test_seconds_counts_each_sentence_from_its_start_to_its_end():
    builder = DocumentBuilder()
    said = [
        ("The dam opened today at noon.", 0, 6),
        ("Farmers came from far away.", 20, 25),
        ("Prices fell by a third.", 25, 29),
    ]
    builder.add_spoken(Spoken(f" {text}", start, end) for text, start, end in said)
    analysis = analyse([builder.build(name="talk", format="srt", read_by="srt")])
    scores = np.array([1, 0.95, 0.9])
    assert select(analysis, scores, Options(seconds=11, method="lead")) == [0, 1]
    assert select(analysis, scores, Options(seconds=10.5, method="lead")) == [0, 2]


def test_seconds_is_refused_for_untimed_text():
    with pytest.raises(GistmillError, match="needs a recording") as refusal:
        chosen(numbered(3), seconds=5)
    assert refusal.value.code == "unsupported_option"


def test_only_auto_passes_over_a_near_repeat():
    scored = {
        "The Tana dam opened on Monday.": 1.0,
        "On Monday the Tana dam opened.": 0.9,
        "Fishing villages fear for their catch.": 0.2,
    }
    assert chosen(scored, sentences=2) == [0, 2]
    assert chosen(scored, sentences=2, method="tfidf") == [0, 1]


@pytest.mark.parametrize("opener", ["He", "However, Kamau", "This", "They"])
def test_a_summary_does_not_open_by_pointing_back(opener):
    scored = {"Kamau built the dam.": 0.6, "Rain fell.": 0.1, f"{opener} won a prize.": 1.0}
    assert chosen(scored, sentences=1) == [0]
    assert chosen(scored, sentences=2) == [0, 2]


@pytest.mark.parametrize(("size", "share"), [(4, 0.75), (10, 0.3), (200, 0.6)])
def test_balance_gives_each_side_its_share(size, share):
    sides = np.repeat([1, -1], 200)
    rows = chosen(numbered(400), Balance(sides, share), sentences=size)
    assert np.count_nonzero(sides[rows] > 0) == round(size * share)


def test_balance_shares_out_as_many_sentences_as_reach_the_threshold():
    scored = dict(zip(numbered(20), np.linspace(1, 0.05, 20), strict=True))
    sides = np.repeat([1, -1], 10)
    assert chosen(scored, min_score=0.78) == [0, 1, 2, 3, 4]
    assert chosen(scored, Balance(sides, 0.6), min_score=0.78) == [0, 1, 2, 10, 11]


def test_words_means_characters_in_chinese():
    result = gistmill.summarize("大坝周一启用。农民很高兴。电价下降了。", words=11, method="lead")
    assert [each.text for each in result.sentences] == ["大坝周一启用。", "农民很高兴。"]


def test_a_word_budget_goes_to_what_adds_most_for_its_length():
    scored = {
        "The Tana dam opened on Monday with new canals for the farmers.": 1.0,
        "I mean you know I guess you and I just do not really know.": 0.8,
        "The canals of the dam will water the farms of the Tana plain.": 0.7,
    }
    assert chosen(scored, sentences=2) == [0, 1]
    assert chosen(scored, words=27) == [0, 2]


def test_a_second_source_is_heard_before_the_first_says_more():
    texts = ["Gate g1 leaks d1. Gate g2 leaks d2. Gate g3 leaks d3.", "Otters came back this year."]
    analysis = analysed(*texts)
    scores = np.array([1, 0.9, 0.9, 0.45])
    assert select(analysis, scores, Options(sentences=2)) == [0, 3]
    assert select(analysis, scores, Options(sentences=2, query="gate")) == [0, 1]
