from pathlib import Path

import pytest

from gistmill_engine import pipeline
from gistmill_engine.context import Source
from gistmill_engine.writing.seq2seq.model import Seq2Seq
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import set_out
from tests import samples
from tests.reading import Watching
from tests.samples import ARTICLE, SENTENCES

TINY_BART = str(Path(__file__).parents[2] / "data/tiny_bart")
GERMAN = "Der Damm wurde am Montag eröffnet und liefert den Strom für zwei Städte und die Höfe."
TRADES = ["bakers", "miners", "nurses", "pilots", "tailors", "weavers", "brewers", "masons"]


def reports(count):
    return "\n\n".join(
        f"The {TRADES[number % 8]} of district {number} met on Monday to discuss the new dam. "
        f"They voted to give {100 + number} crowns toward the cost of the wall."
        for number in range(count)
    )


@pytest.fixture
def t5(context):
    return Watching(context, threads=1, rewriting_model="google-t5/t5-small")


@pytest.fixture
def tiny(context, tmp_path):
    return Watching(context, threads=1, rewriting_model=TINY_BART, model_dir=tmp_path)


@pytest.fixture
def read(monkeypatch):
    """The parts that the model is given, as it runs."""
    parts, generate = [], Seq2Seq.generate

    def noting(model, batch, *limits):
        parts.extend("".join(part).replace("▁", " ") for part in batch)
        assert max(map(len, batch)) <= model.room
        return generate(model, batch, *limits)

    monkeypatch.setattr(Seq2Seq, "generate", noting)
    return parts


def rewritten(context, *texts, method="abstractive", **options):
    sources = [t if isinstance(t, Source) else Source("text", text=t) for t in texts]
    outcome = pipeline.run(sources, Options(method=method, **options), context)
    result = outcome.result
    assert result.summary == set_out([own.text for own in result.generated], result.style)
    assert all(sentence.support for sentence in result.generated)
    cited = {index for sentence in result.generated for index in sentence.support}
    assert cited == set(range(len(result.sentences)))
    for sentence in result.sentences:
        text = outcome.documents[sentence.source].text
        assert text[sentence.start : sentence.end] == sentence.text
    return result


def evidence(result):
    return [
        (own.text, [result.sentences[index].text for index in own.support], own.unsupported)
        for own in result.generated
    ]


def test_an_invented_number_or_name_is_replaced_by_its_support(tiny):
    # This model has been taught to say "after 19 years" and "Mayor Okafor has promised".
    assert evidence(rewritten(tiny, ARTICLE, sentences=3)) == [
        (SENTENCES[0], [SENTENCES[0]], ["19"]),
        (
            "It will supply power to 40 farms, and farmers expect the price to fall.",
            SENTENCES[1:3],
            [],
        ),
        (SENTENCES[6], [SENTENCES[6]], ["Mayor Okafor"]),
    ]


def test_a_sentence_with_nothing_behind_it_is_left_out(tiny):
    result = rewritten(tiny, " ".join(SENTENCES[::-1]), sentences=3)
    assert result.summary.startswith("Work on a second reservoir could begin once the loan is")
    assert "subscribe" not in result.summary


def test_support_has_its_page(tiny, tmp_path):
    (tmp_path / "dam.pdf").write_bytes(samples.pdf())
    result = rewritten(tiny, Source("dam.pdf", file=tmp_path / "dam.pdf"))
    assert [sentence.page for sentence in result.sentences] == [1, 1, 1, 2]


@pytest.mark.parametrize(
    ("length", "count"),
    [({}, 3), ({"sentences": 1}, 1), ({"sentences": 7}, 7), ({"percent": 50}, 4)],
)
def test_a_length_in_sentences_is_met(t5, length, count):
    texts = [sentence.text for sentence in rewritten(t5, ARTICLE, **length).generated]
    assert len(set(texts)) == len(texts) == count
    assert all(text[0].isupper() and text.endswith(".") for text in texts)
    assert t5.is_slow


@pytest.mark.parametrize("words", [15, 40])
def test_words_are_a_ceiling(t5, words):
    summary = rewritten(t5, ARTICLE, words=words).summary
    assert words / 2 <= len(summary.split()) <= words
    assert summary.endswith(".")


def test_a_summary_always_has_one_sentence(t5):
    assert len(rewritten(t5, ARTICLE, words=2).generated) == 1


@pytest.mark.parametrize(
    ("text", "length"),
    [("Hello", {}), ("Go now. Yeah. Sit down. Eat up.", {}), (f"OK. {ARTICLE}", {"words": 500})],
)
def test_a_text_too_short_to_shorten_comes_back_as_it_is(t5, text, length):
    assert rewritten(t5, text, **length).summary == text
    assert not t5.is_slow


@pytest.mark.parametrize("count", [20, 50])
def test_abstractive_reads_every_sentence(t5, read, count):
    text = reports(count)
    assert len(rewritten(t5, text).generated) == 3
    assert len(read) > 1
    for sentence in text.replace(". ", ".\n").split("\n"):
        assert any(sentence in part for part in read)
    fractions = t5.fractions["summarizing"]
    assert fractions == sorted(fractions)
    assert any(0 < fraction < 1 for fraction in fractions)


def test_hybrid_reads_one_window_of_a_book(t5, read):
    assert len(rewritten(t5, reports(3000), method="hybrid", sentences=3).generated) == 3
    assert len(read) == 1


def test_hybrid_reads_little_of_a_conversation_and_none_of_its_hesitations(t5, read):
    lines = reports(100).replace(" met ", ", um, met ").split("\n\n")
    talk = "".join(f"{['Ana', 'Ben'][turn % 2]}: {line}\n" for turn, line in enumerate(lines))
    rewritten(t5, talk, method="hybrid", words=30)
    (part,) = read
    assert " met " in part
    assert " um" not in part
    assert len(part.split()) <= 90


def test_hybrid_answers_a_query_from_any_source(t5):
    result = rewritten(t5, reports(40), ARTICLE, method="hybrid", query="salmon", sentences=1)
    assert "salmon" in result.summary
    assert result.sentences[0].source == 1


@pytest.mark.parametrize(
    ("texts", "options", "code", "advice"),
    [
        ([GERMAN], {}, "unsupported_language", "`de`"),
        ([reports(30), GERMAN], {"method": "hybrid"}, "unsupported_language", "`de`"),
        ([ARTICLE], {"min_score": 0.5}, "unsupported_option", "`words`"),
        ([ARTICLE], {"query": "salmon"}, "unsupported_option", "`hybrid`"),
        ([reports(3000)], {}, "too_large", "`hybrid`"),
        ([reports(3000)], {"method": "hybrid", "percent": 50}, "too_large", "`auto`"),
    ],
    ids=range(6),
)
def test_what_cannot_be_rewritten_is_refused_before_any_slow_work(t5, texts, options, code, advice):
    with pytest.raises(GistmillError, match=advice) as refusal:
        rewritten(t5, *texts, **options)
    assert refusal.value.code == code
    assert not t5.is_slow


def test_a_sign_that_the_model_cannot_read_is_not_lost(t5):
    text = " ".join(f"{sentence[:-1]} for ₹9 million." for sentence in SENTENCES)
    assert all("₹9 million" in own.text for own in rewritten(t5, text).generated)
