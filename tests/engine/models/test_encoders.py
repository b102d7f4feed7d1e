import numpy as np
import pytest

from gistmill_engine.models.encoders import load_encoder


def test_a_vector_does_not_depend_on_the_texts_beside_it(context):
    encoder = load_encoder("minilm", context)
    texts = ["Who are the rivals?", "Our competitors are larger. " * 2000, "", "It rained [SEP]."]
    together = encoder.vectors(texts)
    alone = np.concatenate([encoder.vectors([text]) for text in texts])
    assert (together * alone).sum(axis=1) == pytest.approx(1, abs=0.01)
    assert together[0] @ together[1] > together[0] @ together[3] + 0.2


def test_the_reranker_gives_the_score_that_its_makers_publish(context):
    pair = (
        "How many people live in Berlin?",
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square "
        "kilometers.",
    )
    [[logit]] = load_encoder("minilm-reranker", context).pair_logits([pair])
    assert logit == pytest.approx(8.61, abs=0.2)


def test_token_logits_point_at_the_answer(context):
    text = "We sell fish. Our head office is in Paris."
    [read] = load_encoder("tinyroberta-squad2", context).token_logits(
        [("Where is it based?", text)]
    )
    first, last = read.logits.argmax(axis=0)
    assert text[read.offsets[first, 0] : read.offsets[last, 1]] == "Paris"
