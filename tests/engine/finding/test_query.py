import re
import subprocess
import sys

import pytest

import gistmill
from gistmill_shared.schemas.methods import QUOTING_METHODS

ARTICLE = (
    "The Tana dam opened on Monday after nine years of work. The dam will power two towns. "
    "Engineers tested the dam's turbines in May. It also lets farmers irrigate the plain. "
    "The dam cost nine million dollars. A few anglers worry about the salmon. "
    "The minister said that the dam is safe."
)
MEETING = (
    "Ana: The gates of the dam need new paint before the winter comes.\n"
    "Bo: The budget for the turbines is too small this year.\n"
    "Ana: The budget for the paint is already approved by the board.\n"
    "Bo: We should hire two more guards for the night shift.\n"
)


@pytest.mark.parametrize("method", QUOTING_METHODS)
def test_the_answer_wins_with_every_method(method):
    summary = gistmill.summarize(ARTICLE, method=method, sentences=1, query="salmon").summary
    assert summary == "A few anglers worry about the salmon."


def test_other_forms_of_a_word_match_and_framing_words_do_not():
    result = gistmill.summarize(ARTICLE, sentences=1, query="What was said about irrigation?")
    assert result.summary == "It also lets farmers irrigate the plain."


@pytest.mark.parametrize("name", ["Ana", "Bo"])
def test_a_query_can_name_a_speaker(name):
    query = f"What did {name} say about the budget?"
    [sentence] = gistmill.summarize(MEETING, sentences=1, query=query).sentences
    assert (sentence.speaker, "budget" in sentence.text) == (name, True)


def test_a_query_that_matches_nothing_gives_the_general_summary_and_says_so():
    result = gistmill.summarize(ARTICLE, query="volcano")
    assert result.sentences == gistmill.summarize(ARTICLE).sentences
    assert [warning.code for warning in result.warnings] == ["query_not_found"]


def test_a_query_is_matched_by_meaning():
    result = gistmill.summarize(ARTICLE, sentences=1, query="Who is concerned about fish?")
    assert (result.summary, result.warnings) == ("A few anglers worry about the salmon.", [])


def test_a_question_that_only_shares_words_with_the_text_gets_the_warning():
    result = gistmill.summarize(ARTICLE, query="How tall is the dam?")
    assert [warning.code for warning in result.warnings] == ["query_not_found"]


def test_a_summary_with_no_question_loads_no_model():
    code = "import gistmill, sys; gistmill.summarize('It rained.'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert not re.search("ctranslate2|tokenizers|answering", loaded)


def test_a_query_works_in_chinese():
    text = "大坝周一启用。农民很高兴。电价下降了。"
    assert gistmill.summarize(text, sentences=1, query="电价").summary == "电价下降了。"
