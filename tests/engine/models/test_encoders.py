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


def test_the_judge_tells_an_answer_from_a_sentence_on_the_same_subject(context):
    sentences = ("The dam rises 90 metres.", "The dam cost nine million dollars.")
    pairs = [("How tall is the dam?", sentence) for sentence in sentences]
    [[answer], [other]] = load_encoder("electra-qnli", context).pair_logits(pairs)
    assert (answer > 3, other < -3) == (True, True)
