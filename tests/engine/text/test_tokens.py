import unicodedata

import pytest

from gistmill_engine.text.tokens import count_words, terms_of, tokenize


@pytest.mark.parametrize(
    ("language", "text", "terms"),
    [
        ("en", "The mice don’t cross Kenya's rivers", ["mouse", "cross", "kenya", "river"]),
        (
            "en",
            "The U.S. paid 1,000.50 for fire research",
            ["u.s", "pay", "1,000.50", "fire", "research"],
        ),
        ("en", "a ﬁeld of tur\xadbines ❤️", ["field", "turbine"]),
        ("zh", "农民的电价", ["农民", "电价"]),
        ("ja", "ダムが完成しました", ["ダム", "完成"]),
    ],
)
def test_terms(language, text, terms):
    assert terms_of(text, language) == terms


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("hi", "किसान", "किसानों"),
        ("mr", "सरकार", "सरकारने"),
        ("de", "Häuser", "Haus"),
        ("ar", "السدود", "سدود"),
        ("fr", "été écrite", unicodedata.normalize("NFD", "été écrite")),
    ],
)
def test_forms_of_a_word_are_one_term(language, one, other):
    assert len(terms_of(one, language)) == 1
    assert terms_of(one, language) == terms_of(other, language)


def test_tokens_keep_their_rows_and_spelling():
    tokens = tokenize(["İzmir 😀 Dam-gate, open", "", "Shut"], "en")
    assert [tokens.surface(i) for i in range(5)] == ["İzmir", "Dam", "gate", "open", "Shut"]
    assert tokens.rows.tolist() == [0, 0, 0, 0, 2]
    assert tokens.attached.tolist() == [False, False, True, False, False]


@pytest.mark.parametrize(
    ("text", "count"),
    [("", 0), ("a well-built dam - at last", 6), ("大坝周一启用。", 6), ("BBC报道 2020年", 5)],
)
def test_words_are_counted_as_a_word_processor_does(text, count):
    assert count_words(text) == count
    assert tokenize(["two words", text], "en").word_counts().tolist() == [2, count]
