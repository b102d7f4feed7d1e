"""Each classic method against a worked example or an independent implementation."""

import random
from math import log, log10

import networkx
import numpy as np
import pytest
from scipy.sparse import csr_array

import gistmill
from gistmill_engine.finding import methods
from gistmill_engine.finding.methods import corpus_tfidf, lda
from gistmill_engine.models import trained
from gistmill_engine.text.corpus import write_table
from gistmill_engine.text.nouns import find_nouns
from gistmill_engine.text.tokens import tokenize
from gistmill_shared.schemas.methods import QUOTING_METHODS
from tests.reading import analysed, context_with
from tests.samples import ARTICLE
from training.naive_bayes import label, log_odds

CLASSIC = [method for method in QUOTING_METHODS if method != "auto"]
ENGLISH_ONLY = ["corpus-tfidf", "naive-bayes"]
TOPICS = [
    ["river", "dam", "water", "flood", "salmon", "valley", "turbine"],
    ["violin", "concert", "melody", "choir", "piano", "cello", "tenor"],
    ["wheat", "oven", "flour", "bread", "yeast", "dough", "crust"],
]


def scores(method, *texts):
    return methods.score(method, analysed(*texts), context_with())


def on_topics(*counts):
    chance = random.Random(1)
    return " ".join(
        " ".join(chance.sample(words, 5)).capitalize() + "."
        for words, count in zip(TOPICS, counts, strict=True)
        for _ in range(count)
    )


def test_tfidf_matches_the_worked_example_and_its_best_come_back_in_source_order():
    text = "Dams and dams flood valleys. The dam saves salmon. Salmon swim. It is what it is."
    shared, alone = log10(4 / 2), log10(4 / 1)
    expected = [(2 * shared + 2 * alone) / 4, (2 * shared + alone) / 3, (shared + alone) / 2, 0]
    assert scores("tfidf", text) == pytest.approx(expected)
    result = gistmill.summarize(text, method="tfidf", percent=50)
    assert result.summary == "Dams and dams flood valleys. Salmon swim."


def test_frequency_matches_the_worked_example():
    text = "The dam saves salmon. Dams and dams flood valleys. Salmon swim."
    assert scores("frequency", text) == pytest.approx([(3 + 1 + 2) / 3, (3 + 3 + 1 + 1) / 3, 1])


def test_frequency_passes_over_sentences_of_thirty_words_unless_all_are():
    thirty, twenty_nine = ("Dams " + "and " * count + "dams." for count in (28, 27))
    assert scores("frequency", f"{thirty} {twenty_nine}").tolist() == [0, 2]
    assert scores("frequency", thirty).tolist() == [2]


def test_lead_takes_each_sources_first_sentences_in_turn():
    assert scores("lead", "Dams hold. Fish swim.", "Bands play.").tolist() == [1, 0.5, 1]


def test_luhn_matches_the_worked_example():
    text = (
        "The dam blocks salmon. "
        "A dam is one of the salmon problems. "
        "Salmon were there long before the dam. "
        "Dams, dams and salmon matter more than all the other dams. "
        "Children waved flags."
    )
    assert scores("luhn", text) == pytest.approx([2**2 / 3, 2**2 / 6, 1, 3**2 / 4, 0])


@pytest.mark.parametrize("text", [ARTICLE, on_topics(20, 9, 1) + " It is so."], ids=["a", "b"])
def test_textrank_equals_networkx(text):
    analysis = analysed(text)
    vectors = csr_array(analysis.matrix_of(analysis.weights)).toarray()
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, 0)
    expected = networkx.pagerank(networkx.from_numpy_array(cosines), tol=1e-13, max_iter=1000)
    assert scores("textrank", text) == pytest.approx(list(expected.values()), abs=1e-9)


@pytest.mark.parametrize("text", [ARTICLE, f"{ARTICLE} {on_topics(60, 50, 2)}"], ids=["a", "b"])
def test_lsa_equals_a_full_singular_value_decomposition(text):
    analysis = analysed(text)
    counts = csr_array(analysis.matrix_of(analysis.entries.counts)).toarray()
    weights = counts * np.log(1 + len(counts) / (counts > 0).sum(axis=0))
    sentences, values, _ = np.linalg.svd(weights, full_matrices=False)
    kept = min(5, (values >= values[0] / 2).sum())
    expected = np.linalg.norm(sentences[:, :kept] * values[:kept], axis=1)
    assert scores("lsa", text) == pytest.approx(expected, abs=1e-4)


def test_lda_recovers_the_topics_that_a_text_was_drawn_from():
    analysis = analysed(on_topics(30, 20, 10))
    in_sentences, in_terms = lda.fit(analysis, 3)
    found = [
        {term for term, best in zip(analysis.terms, in_terms.argmax(1), strict=True) if best == one}
        for one in range(3)
    ]
    assert sorted(map(sorted, found)) == sorted(map(sorted, TOPICS))
    assert sorted(in_sentences.sum(axis=0)) == pytest.approx([50, 100, 150], abs=1)


def test_lda_covers_every_topic_before_it_repeats_one():
    best = np.argsort(-scores("lda", on_topics(8, 6, 4)))[:3]
    assert np.searchsorted([8, 14], best, side="right").tolist() == [0, 1, 2]


def test_corpus_tfidf_matches_the_worked_example(tmp_path):
    table = tmp_path / "table"
    write_table(["dam river", "dam river", "dam big", "dam big"], table)
    analysis = analysed(
        "The river is big. The dam is a wall. The river has fish.", title="Dam fish"
    )
    # Twice in half of the corpus; once in half; in all of it; once, and unknown to it.
    river, big, dam, wall, fish = 2 * log(2), log(2), 0, log(4), log(4)
    total = river + big + dam + wall + fish
    assert corpus_tfidf.score(analysis, context_with(corpus_table=table)) == pytest.approx(
        [
            (river / total) * 1 / 3,
            ((dam + wall) / total + 0.1 / 2) * 2 / 3,
            ((river + fish) / total + 0.1 / 2) * 3 / 3,
        ]
    )


def test_corpus_tfidf_scores_each_source_as_if_alone():
    other = "Bakers sell bread. The river mill grinds flour."
    alone = [*scores("corpus-tfidf", ARTICLE), *scores("corpus-tfidf", other)]
    assert scores("corpus-tfidf", ARTICLE, other) == pytest.approx(alone)


def test_the_tagger_uses_context_and_guesses_at_new_words():
    tokens = tokenize(
        ["Suddenly they want to work.", "The work of Zorblat was glorpification"], "en"
    )
    nouns = [tokens.surface(place) for place in np.flatnonzero(find_nouns(tokens))]
    assert nouns == ["work", "Zorblat", "glorpification"]


def test_naive_bayes_is_fitted_as_in_the_worked_example():
    fitted = log_odds({"dam": 3, "band": 0}, {"dam": 1, "band": 5}, ["dam", "band"], smoothing=1)
    expected = {"dam": log((4 / 5) / (2 / 8)), "band": log((1 / 5) / (6 / 8))}
    assert fitted == pytest.approx(expected, abs=0.005)


def test_naive_bayes_scores_by_bayes_rule():
    model = trained.load("naive_bayes")
    evidence = (model["terms"]["police"] + model["terms"]["think"]) / 2**0.5
    odds = np.exp(model["prior"] + np.array([evidence, 0]))
    assert scores("naive-bayes", "Police think so. It is so.") == pytest.approx(odds / (1 + odds))


def test_naive_bayes_learns_from_the_sentences_nearest_the_reference():
    _, important = label(ARTICLE, "A fish ladder was promised, and a brass band played.")
    assert np.flatnonzero(important).tolist() == [3, 6]


@pytest.mark.parametrize("method", CLASSIC)
@pytest.mark.parametrize(
    "texts",
    [
        ["Dam"],
        ["?!"],
        ["It is. It was."],
        ["Go now. Go now. Now go. Go go."],
        ["...", ARTICLE],
        ["Yeah. OK. Right. " * 200 + "The dam leaks."],
    ],
    ids=range(6),
)
def test_every_sentence_of_a_degenerate_text_gets_a_real_score(method, texts):
    found = scores(method, *texts)
    assert found.shape == (analysed(*texts).sentence_count,)
    assert (np.isfinite(found) & (found >= 0)).all()
    assert found.tolist() == scores(method, *texts).tolist()


@pytest.mark.parametrize("method", CLASSIC)
def test_another_language_is_summarized_or_clearly_refused(method):
    text = "बांध सोमवार को खुला। किसान बांध से बहुत खुश हैं। बिजली के दाम गिर गए।"
    if method in ENGLISH_ONLY:
        with pytest.raises(gistmill.GistmillError, match="only on English") as raised:
            gistmill.summarize(text, method=method)
        assert raised.value.code == "unsupported_language"
    else:
        assert gistmill.summarize(text, method=method, sentences=1).summary.count("।") == 1


@pytest.mark.parametrize("method", CLASSIC)
def test_a_repeated_paragraph_comes_once_and_in_its_own_order(method):
    paragraph = (
        "The river dam powers two towns. Farmers welcomed the cheaper water. "
        "Critics fear for the salmon."
    )
    assert gistmill.summarize(f"{paragraph}\n\n" * 3, method=method).summary == paragraph


def test_min_score_keeps_every_sentence_that_ties_for_the_top():
    text = "Dams hold water. Towns need power. Farmers grow rice."
    assert len(gistmill.summarize(text, method="lsa", min_score=1).sentences) == 3
