import json
import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import gistmill
from gistmill_engine.finding.ranker.flaws import flaws
from gistmill_engine.finding.ranker.model import from_data, to_data
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.models import trained
from tests.reading import analysed

LEAD = "Kenya opened the Tana River dam on Monday, bringing power and water to two million farmers."
STORY = (
    f"{LEAD} The dam took nine years to build and cost Kenya 40 million dollars. "
    "A brass band played under a white tent. Farmers along the Tana River expect two harvests a "
    'year from its water. "What a morning," one of the guests said. Fishing villages below the '
    "dam fear that less water will reach the river's mouth. Lunch was served at about one."
)
CLAIM = "In this paper we present a method that predicts dam leaks from acoustic sensors."
PAPER = f"""1 Introduction
People have stored water for thousands of years. Some of the oldest walls still stand today. \
Many authors have written on their history. {CLAIM} The rest is organized as follows.
2 Method
Each sensor is bolted to a steel plate. Let x be the signal and let y be its mean. \
The plates were painted grey. Acoustic sensors record the dam once an hour.
3 Results
The runs took four days on one machine. Leaks were found in nine of the ten dams."""


def outline_of(text, language="en"):
    return Outline(analysed(text, language=language))


def test_news_is_summarized_from_its_lead_and_not_its_colour():
    summary = gistmill.summarize(STORY, sentences=2).summary
    assert summary.startswith(LEAD)
    assert not any(word in summary for word in ("band", "morning", "Lunch"))


def test_a_paper_is_summarized_by_its_claim_and_not_its_lead():
    assert gistmill.summarize(PAPER, sentences=1).summary == CLAIM


def test_a_title_lifts_the_sentences_that_share_its_words():
    def score_of_fishing(title):
        result = gistmill.summarize(STORY, title=title, percent=100)
        return next(each.score for each in result.sentences if "Fishing" in each.text)

    assert score_of_fishing("Fishing villages fear the dam") > score_of_fishing(None)


def test_unrelated_sources_are_each_heard():
    result = gistmill.summarize([STORY, PAPER], sentences=3)
    assert {each.source for each in result.sentences} == {0, 1}


@pytest.mark.parametrize(
    "blemish",
    [
        "Scroll down for video of the Tana River dam.",
        "Farmers cross the Tana River dam on Monday (AP Photo/File).",
        "Figure 2 shows the dam on the Tana River.",
        "Staff in Nairobi contributed to this report on the dam.",
        "In Proceedings of the Dam Society, pp. 3-9.",
        "We would like to thank the dam's engineers.",
        "and the water of the Tana River dam",
        "Um, the the dam, uh, holds the river water.",
        "Tana dam.",
        "If you have received this email in error, please tell the sender.",
        "Then x = {a + b} / |c| * <d> holds.",
    ],
)
def test_furniture_and_fragments_are_marked_down(blemish):
    costs = flaws(outline_of(f"{LEAD} The dam took nine years to build.\n\n{blemish}"))
    assert costs[0] == costs[1] == 0
    assert costs[2] >= 1


def test_a_books_licence_is_left_out():
    licence = "Project Gutenberg gives this ebook to anyone in the world at no cost."
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK THE DAM ***".format
    text = "\n\n".join([licence, mark("START"), STORY, mark("END"), licence])
    assert "Gutenberg" not in gistmill.summarize(text).summary


def test_what_was_learnt_of_english_does_not_steer_other_languages():
    model = from_data(trained.load("ranker"))
    ignorant = replace(
        model, english_terms=None, english_sentences=None, term_biases=None, wording=None
    )
    outline = outline_of(PAPER, "de")
    assert np.array_equal(ignorant.read(outline).ranks, model.read(outline).ranks)
    assert not any(name.startswith("en_") for name in model.terms.inputs + model.sentences.inputs)


def test_the_model_survives_being_stored():
    assert to_data(from_data(trained.load("ranker"))) == trained.load("ranker")


def test_another_process_gives_the_same_result():
    code = f"import gistmill; print(gistmill.summarize({STORY!r}, query='water').model_dump_json())"
    output = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}
    )
    assert json.loads(output) == gistmill.summarize(STORY, query="water").model_dump(mode="json")
