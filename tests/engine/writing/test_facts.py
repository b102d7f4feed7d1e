import pytest

from gistmill_engine.writing.checking.facts import Facts

FACTS = Facts(
    "José Müller's dam cost £20 million and took twenty-five months. It feeds 1,200 homes and "
    "two hundred farms in the U.S. It is 3.50 metres high, and the third on the river since 1998. "
    "Americans gave $4bn, said NASA, and it doesn't leak."
)


@pytest.mark.parametrize(
    "sentence",
    [
        "Jose Muller built the dam.",
        "Mr Müller spent £20m over 25 months.",
        "It feeds 1200 homes and 200 farms in the US.",
        "The 3.5-metre dam is the 3rd since 1998.",
        "An American gift of $4 billion paid for it.",
        "Officials say that it is one of the first, and won't leak.",
        'NASA said: "Everything holds, I think."',
    ],
)
def test_another_spelling_of_the_same_fact_is_supported(sentence):
    assert FACTS.lacks(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "invented"),
    [
        ("It feeds 1,300 homes.", ["1,300"]),
        ("It feeds thousands of homes.", ["thousands"]),
        ("It feeds 120 homes since 1999.", ["120", "1999"]),
        ("The dam cost £20 billion.", ["20 billion"]),
        ("The dam cost €20 million.", ["€"]),
        ("It took twenty-six months and nine days.", ["twenty-six", "nine"]),
        ("It is 35 metres high and feeds a thousand farms.", ["35", "thousand"]),
        ("The dam was opened by Ana Okafor in May.", ["Ana Okafor", "May"]),
        ("Smith opened the dam on Tuesday.", ["Smith", "Tuesday"]),
        ("The WHO thanked José Garcia.", ["WHO", "Garcia"]),
        ("The dam was opened by okafor.", ["okafor"]),
    ],
)
def test_an_invented_name_or_number_is_found(sentence, invented):
    assert FACTS.lacks(sentence) == invented


def test_a_currencys_sign_is_its_name():
    assert Facts("It cost 20 euros.").lacks("It cost €20.") == []


def test_hundreds_in_words_are_one_number():
    facts = Facts("It has two hundred and fifty staff.")
    assert facts.lacks("It has 250 staff.") == []
    assert facts.lacks("It has fifty staff.") == ["fifty"]


def test_a_title_must_stand_in_the_text_as_a_whole():
    facts = Facts("The national water safety act sets a standard for dams.")
    assert not facts.lacks("The National Water Safety Act covers dams.")
    assert facts.lacks("The National Dam Safety Standard applies.") == [
        "National Dam Safety Standard"
    ]
