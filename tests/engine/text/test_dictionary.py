from simplemma.strategies import DefaultDictionaryFactory

from gistmill_engine.text.dictionary import listed_lemma


def test_every_word_has_simplemmas_lemma():
    lemmas = DefaultDictionaryFactory().get_dictionary("en")
    assert {word: listed_lemma(word) for word in lemmas} == dict(lemmas)


def test_what_is_not_listed_has_none():
    assert not any(map(listed_lemma, ["", "damz", "dAM", "dams dam", "|", "\ud800"]))
