import pytest

import gistmill
from tests.samples import ARTICLE


def keywords(text, **options):
    return [keyword.text for keyword in gistmill.summarize(text, **options).keywords]


@pytest.mark.parametrize(
    ("language", "phrase", "text"),
    [
        (
            "en",
            "solar panels",
            "We sell solar panels. The solar\npanels are cheap. Buy solar panels.",
        ),
        ("en", "Bank of England", "The Bank of England met. Traders watch the Bank of England."),
        ("en", "U.S.", "The U.S. is large. Many live in the U.S. and like it."),
        ("es", "cambio climático", "El cambio climático avanza. Hablan del cambio climático."),
        (
            "de",
            "erneuerbare Energien",
            "Für erneuerbare Energien! Um erneuerbare Energien geht es.",
        ),
        ("hi", "संयुक्त राष्ट्र", "संयुक्त राष्ट्र ने बैठक की। भारत संयुक्त राष्ट्र में है।"),
        ("mr", "शेअर बाजार", "शेअर बाजार आज वधारला. काल शेअर बाजार घसरला."),
        ("ar", "الأمم المتحدة", "اجتمعت الأمم المتحدة. وصل الوفد إلى الأمم المتحدة."),
        ("zh", "人工智能", "人工智能发展很快。许多公司研究人工智能。学生喜欢人工智能。"),
        ("ja", "人工知能", "人工知能が進む。会社は人工知能を使う。"),
    ],
)
def test_the_repeated_phrase_comes_first_as_it_is_written(language, phrase, text):
    assert keywords(text, language=language)[0] == phrase


def test_keywords_are_distinct_noun_phrases_of_the_text_in_falling_order():
    found = gistmill.summarize(ARTICLE).keywords
    texts, scores = [each.text for each in found], [each.score for each in found]
    assert {"dam", "fish ladder"} <= set(texts)
    assert len(set(texts)) == 10
    assert all(text in ARTICLE for text in texts)
    assert not {"opened", "supply", "played", "the"} & set(" ".join(texts).split())
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == 1


def test_a_phrase_never_crosses_punctuation():
    assert set(keywords("We grow wheat, barley. They grow wheat, barley.")) == {"wheat", "barley"}


@pytest.mark.parametrize("name", ["AC/DC", "Node.js", "max_size", "COVID-19", "example.com"])
def test_a_compound_is_never_given_in_parts(name):
    assert keywords(f"We like {name} here. They like {name} too.", language="en") == [name]


def test_the_parts_of_a_link_are_not_keywords():
    assert keywords("The dam is at https://example.com/a/b for now.") == ["dam"]


def test_a_surname_is_given_as_it_was_introduced():
    text = "Marie Curie won. Then Curie taught, and Curie met Pierre Curie. All admired Curie."
    assert keywords(text)[0] == "Marie Curie"


@pytest.mark.parametrize("text", ["It is what it is.", "?!", "12 34"])
def test_a_text_with_no_subject_has_no_keywords(text):
    assert keywords(text, language="en") == []


def test_no_word_comes_twice_in_two_forms():
    text = (
        "Type inference is slow. Liquid types help. We use type inference, and liquid types. "
        "The connection fails. Connections matter. Connectivity matters. Check the connectivity."
    )
    words = " ".join(keywords(text)).lower().split()
    assert [sum(word.startswith(root) for word in words) for root in ("type", "connect")] == [1, 1]


@pytest.mark.parametrize(
    ("language", "stamp", "said"),
    [
        ("en", "Tue, Mar {}, 2024 at 10:15 PM UTC:", "The invoice is late."),
        ("en", "[Monday {} September]", "The invoice is late."),
        ("de", "{}. März 2024, 10:15 Uhr:", "Die Rechnung ist spät."),
    ],
)
def test_the_dates_and_times_of_stamps_are_not_keywords(language, stamp, said):
    text = " ".join(f"{stamp.format(day)} {said}" for day in range(1, 6))
    assert keywords(text, language=language) in (["invoice"], ["Rechnung"])


def test_a_name_keeps_its_day():
    assert keywords("We like Black Friday. They dread Black Friday.")[0] == "Black Friday"


def test_those_who_speak_or_are_greeted_are_not_keywords():
    text = (
        "Ana: Hi Carl, the invoice is late.\nBen: Ana, I sent the invoice to Carl.\n"
        "Ana: Ben says th th the invoice is lost.\nBen: I asked Carl and Ana for the invoice."
    )
    assert keywords(text) == ["invoice"]


def test_no_keyword_comes_from_boilerplate():
    text = (
        "The carrier has cancelled the sailing, so the pumps arrive in May. "
        "Please do not hesitate to contact our support team if you have any questions."
    )
    assert "pumps" in keywords(text)
    assert not {"support team", "questions"} & set(keywords(text))
