import pytest

import gistmill
from gistmill_engine.text.hesitations import as_reported


@pytest.mark.parametrize(
    ("said", "reported"),
    [
        ("Uh, we we should uh ship it.", "We should ship it."),
        ("It rests on, um, the size of the of the the dam.", "It rests on the size of the dam."),
        ("The gates, uh we have th- tested those, uh.", "The gates, we have tested those."),
        ("Um, it ends in twenty twenty.", "It ends in twenty twenty."),
        ("Er, call five five five one two.", "Call five five five one two."),
        ("The gap is uh five mm, or 5000 um.", "The gap is five mm, or 5000 um."),
        ("Uh, -5 is the lowest.", "-5 is the lowest."),
        ("Uh-huh, pre- and post-tests had had that.", "Uh-huh, pre- and post-tests had had that."),
        ("Um.", "Um."),
    ],
)
def test_only_what_was_not_meant_is_left_out(said, reported):
    assert as_reported(said) == reported


def test_a_summary_of_speech_is_fluent_and_its_sentences_are_exact():
    said = "So uh the the dam opens on Monday."
    result = gistmill.summarize(f"Ana: {said}\nBen: It um powers two towns.", percent=100)
    assert "So the dam opens on Monday. It powers two towns." in result.summary
    assert result.sentences[0].text == said


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The film is 5 um thick and 30 mm wide. It was made in Walla Walla.", "en"),
        ("Der Damm öffnet um acht Uhr. Er versorgt zwei Städte.", "de"),
    ],
)
def test_writing_is_quoted_as_it_stands(text, language):
    assert gistmill.summarize(text, percent=100, language=language).summary == text
