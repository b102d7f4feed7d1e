"""What holds for every extractive method, whatever the text."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gistmill
from gistmill_engine.text.tokens import count_words
from gistmill_shared.schemas.methods import QUOTING_METHODS
from tests.reading import analysed
from tests.samples import SENTENCES

WORDS = (
    "dam river Farmers cheered the of He However salmon 3.14 U.S. Dr. don't 😀 大坝 बाँध İ ﬁ yeah"
)
MARKS = [
    *[" "] * 8,
    *(". ", ". ", "? ", ".", "。", ", ", "\n", "\r\n", "\n\n", "\n- ", "\n# ", " (", '" ', ": "),
    *("\0", "\xa0"),
]
pieces = st.tuples(st.sampled_from(WORDS.split()), st.sampled_from(MARKS)).map("".join)
texts = st.lists(pieces, min_size=1, max_size=60).map("".join)
lengths = st.one_of(
    st.just({}),
    st.fixed_dictionaries({"sentences": st.integers(1, 6)}),
    st.fixed_dictionaries({"words": st.integers(1, 40)}),
    st.fixed_dictionaries({"percent": st.integers(1, 100)}),
    st.fixed_dictionaries({"min_score": st.floats(0, 1)}),
)
seeded = settings(derandomize=True, database=None, deadline=None)


@pytest.mark.parametrize("method", QUOTING_METHODS)
@settings(seeded, max_examples=40)
@given(st.lists(texts, min_size=1, max_size=3), lengths, st.sampled_from([None, "salmon"]))
def test_offsets_order_and_length_hold(method, sources, length, query):
    options = {"method": method, "language": "en", "query": query}
    result = gistmill.summarize(sources, **options, **length)
    chosen = result.sentences
    for each in chosen:
        assert each.text == result.sources[each.source].text[each.start : each.end]
        assert 0 <= each.score <= 1
    places = [(each.source, at) for each in chosen for at in (each.start, each.end)]
    assert places == sorted(places)
    assert len({each.text for each in chosen}) == len(chosen) >= 1

    candidates = len(gistmill.summarize(sources, **options, percent=100).sentences)
    if "words" in length:
        assert len(chosen) == 1 or count_words(result.summary) <= length["words"]
    elif "min_score" in length:
        assert len(chosen) == 1 or min(each.score for each in chosen) >= length["min_score"] - 1e-4
    elif "percent" in length:
        assert len(chosen) == math.ceil(candidates * length["percent"] / 100)
    else:
        usual = min(max(math.ceil(candidates / 5), 3), 12)
        wanted = min(length.get("sentences", usual), candidates)
        stops_at_boilerplate = method == "auto" and not length and len(sources) == 1
        assert len(chosen) == wanted or (stops_at_boilerplate and len(chosen) < wanted)

    again = gistmill.summarize(sources, **options, **length, include=["scores"])
    assert again.sentences == chosen
    assert {(each.source, each.start, each.score) for each in chosen} <= {
        (span.source, span.start, span.score) for span in again.scores
    }


@settings(seeded, max_examples=300)
@given(st.text(min_size=1).filter(str.strip), st.sampled_from(["en", "de", "zh", "hi"]))
def test_any_characters_at_all_give_trimmed_sentences_and_a_summary(text, language):
    analysis = analysed(text, language=language)
    assert all(sentence and sentence == sentence.strip() for sentence in analysis.texts)
    assert gistmill.summarize(text, language=language).sentences


@settings(seeded, max_examples=100)
@given(st.lists(pieces.filter(lambda piece: "\n" not in piece), min_size=1, max_size=300))
def test_splitting_a_paragraph_loses_no_word(parts):
    text = "So " + "".join(parts)
    kept = "".join(analysed(text).texts)
    assert list(filter(str.isalnum, kept)) == list(filter(str.isalnum, text))


@pytest.mark.parametrize("method", QUOTING_METHODS)
@pytest.mark.parametrize(
    ("text", "options", "count"),
    [
        ("Dams hold water. Rivers run. Fish swim. Rain falls.", {"percent": 10}, 1),
        ("The dam opened on Monday.", {}, 1),
        ("Dam", {}, 1),
        (["The dam didn't open.", "The dam didn’t open."], {}, 1),
        (["Great!", "Good.", "It broke after a week."], {}, 3),
        ("😀", {}, 1),
        ("It is what it is. So was that.", {}, 2),
        ("Go now. Go now. Now go. Go go.", {"percent": 100}, 3),
        ("The dam opened on Monday. Farmers cheered it.\n\n" * 3, {"percent": 100}, 2),
        (["The dam opened on Monday. Farmers cheered it."] * 3, {"percent": 100}, 2),
        ("Ana: Yeah.\nBo: OK.\nAna: Mm-hmm, right.\n" * 40 + "Bo: The gates need paint.", {}, 1),
        ("Ana: Yeah.\nBo: OK.\n" * 5, {"sentences": 3}, 2),
    ],
)
def test_tiny_and_repetitive_texts_get_a_summary_with_no_repeat_or_filler(
    method, text, options, count
):
    assert len(gistmill.summarize(text, method=method, **options).sentences) == count


def test_a_text_taken_in_pieces_scores_as_it_does_whole(monkeypatch):
    text = "\n\n".join(f"# Part {at}\n\n{' '.join(SENTENCES[at:])}" for at in range(3))
    whole = gistmill.summarize(text, include=["scores"])
    for module in ("text.analysis", "finding.ranker.phrases", "finding.ranker.network"):
        monkeypatch.setattr(f"gistmill_engine.{module}.SENTENCES_AT_A_TIME", 5)
    for module in ("text.tokens", "finding.ranker.features"):
        monkeypatch.setattr(f"gistmill_engine.{module}.WORDS_AT_A_TIME", 7)
    assert gistmill.summarize(text, include=["scores"]) == whole
