from concurrent.futures import ThreadPoolExecutor

import numpy as np

from gistmill_engine.text import glossary
from gistmill_engine.text.tokens import tokenize


def lengths(words, terms):
    return np.array([len(term) for term in terms], dtype=float)


def test_a_fact_is_worked_out_once_for_each_word(monkeypatch):
    monkeypatch.setattr(glossary, "_CURRENT", {})
    asked = []

    def fact(words, terms):
        asked.extend(words)
        return lengths(words, terms)

    assert tokenize(["The dams, the dam"], "en").of_terms(fact).tolist() == [3]
    assert tokenize(["Rivers and dams"], "en").of_terms(fact).tolist() == [5, 3]
    assert asked == ["the", "dams", "dam", "rivers", "and"]


def test_texts_keep_their_facts_while_threads_fill_and_replace_the_glossary(monkeypatch):
    monkeypatch.setattr(glossary, "_CURRENT", {})
    monkeypatch.setattr(glossary, "_MOST_CHARACTERS", 500)
    texts = [" ".join(f"w{number * step}" for step in range(1, 30)) for number in range(1, 60)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: tokenize([text], "en"), texts))
        values = list(pool.map(lambda tokens: tokens.of_terms(lengths).tolist(), found))
    assert values == [list(map(len, text.split())) for text in texts]
    assert found[0].glossary is not found[-1].glossary
