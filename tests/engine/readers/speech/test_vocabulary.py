import pytest

from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.vocabulary import Vocabulary, respelled, sure
from gistmill_shared.schemas.options import Options
from tests import samples
from tests.recordings import ADDRESS, hear, joined


def spoken(text):
    return [Spoken(f" {word.rstrip('~')}", n, n + 1) for n, word in enumerate(text.split())]


def mended(text, terms, again=None):
    """The engine was unsure of the words that end in ~."""
    words, vocabulary = spoken(text), Vocabulary(terms)
    chances = {
        word: 0.1 if "~" in typed else 0.9 for word, typed in zip(words, text.split(), strict=True)
    }
    candidates = vocabulary.candidates(words, chances)
    found = vocabulary.confirmed(words, candidates, spoken(again)) if again else sure(candidates)
    return "".join(word.text for word in respelled(words, found)).strip()


def test_a_name_is_spelled_as_given(tmp_path, context):
    file = samples.speech(
        "Please send the report to Katherine before Monday.", tmp_path / "ask.wav"
    )
    assert "Kathryn" not in hear(file, context, language="en").text
    document = hear(file, context, language="en", vocabulary=["Kathryn"])
    assert "Kathryn before Monday" in document.text


def test_terms_that_nobody_says_change_nothing(tmp_path, context):
    file = joined(tmp_path / "talk.wav", (ADDRESS, 0, 20))
    terms = ["Servix", "Humana", "Rockett Labs", "Routina", "Travelo", "<|endoftext|>", "++"]
    plain, given = (hear(file, context, vocabulary=each) for each in ([], terms))
    assert given.text == plain.text


@pytest.mark.parametrize(
    ("text", "term", "expected"),
    [
        ("we use click house daily", "ClickHouse", "we use ClickHouse daily"),
        ("it is (Okonko's),~ I think", "Okonkwo", "it is (Okonkwo's), I think"),
        ("the Roman letter", "Romano", "the Roman letter"),
        ("after the audit.~ The end", "Auditthe", "after the audit. The end"),
        ("two Widgets~ left", "Widget", "two Widgets left"),
        ("she will go", "Will", "she will go"),
    ],
)
def test_with_no_second_try_only_a_near_match_is_mended(text, term, expected):
    assert mended(text, [term]) == expected


def test_only_the_terms_are_taken_from_the_second_try():
    text, terms = "ask Oilerin~ about it soon", ["Oyelaran", "IT", "Soong"]
    assert mended(text, terms, "tell Oyelaran of it now") == "ask Oyelaran about it soon"
    assert mended(text, terms, "ask him about it Oyelaran") == "ask Oilerin about it soon"


def test_terms_may_be_typed_with_commas_or_on_lines():
    typed = ["Ana  Rao, Lumivex\r\nC++,", "Lumivex"]
    assert Options(vocabulary=typed).vocabulary == ("Ana Rao", "Lumivex", "C++")
