import gzip
import json
import random
import zlib

import numpy as np
import pytest

from gistmill_engine.finding.ranker.model import from_data, to_data
from gistmill_engine.finding.ranker.outline import Outline
from tests.reading import analysed
from training.ranker import cases
from training.ranker.examples import load_examples
from training.ranker.labels import labels, working_documents
from training.ranker.stages import train
from training.texts import key_of


def sentences(chance, letter, *openings):
    """Eight, of which one opens with each of `openings` and the rest with "Today"."""
    openings = chance.sample([*openings, *["Today"] * (8 - len(openings))], 8)
    words = ["".join(chance.choices("aeiou", k=3)) for _ in range(64)]
    return [
        " ".join([opening, *(letter + words.pop() for _ in range(8))]) + "." for opening in openings
    ]


def opening_with(word, said):
    return next(sentence for sentence in said if sentence.startswith(word))


def write(file, records):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(gzip.compress("\n".join(map(json.dumps, records)).encode()))


def embed(texts):
    vectors = [np.random.default_rng(zlib.crc32(text.encode())).normal(size=64) for text in texts]
    return np.array([each / np.linalg.norm(each) for each in vectors], dtype=np.float32)


@pytest.fixture
def data(tmp_path, monkeypatch):
    """References quote "Overall". In working documents, "Agreed" is the point and "Welcome" is
    boilerplate."""
    chance = random.Random(1)
    for name in ("news", "news_titled", "papers", "bills", "meetings", "earnings"):
        texts = [sentences(chance, "w", "Overall") for _ in range(30)]
        records = [{"text": " ".join(t), "summary": opening_with("Overall", t)} for t in texts]
        write(tmp_path / f"summaries/{name}.train.jsonl.gz", records)
    write(tmp_path / "minutes/ami.train.jsonl.gz", [])
    texts = [sentences(chance, "k", "Agreed", "Welcome") for _ in range(100)]
    records = [
        {"kind": "memo", "name": f"{n}.txt", "text": " ".join(t)} for n, t in enumerate(texts)
    ]
    write(tmp_path / "work/corpus/documents.jsonl.gz", records)
    names = {"Agreed": "point", "Welcome": "boilerplate", "Today": "ordinary"}
    known = {key_of(each): names[each.split()[0]] for text in texts for each in text}
    monkeypatch.setattr(cases, "labels", lambda: known)
    return tmp_path


def test_training_learns_from_references_and_labels_and_gives_the_same_model_twice(data):
    examples = load_examples(data)
    seen = [each for each in examples if each.number >= 5]
    stored = to_data(train(seen, cases.load_cases(data, seen), embed, steps=150))
    model = from_data(stored)
    unseen = [each for each in examples if each.number < 5]
    right = [model.read(each.outline).ranks.argmax() == each.merit.argmax() for each in unseen]
    assert np.mean(right) > 0.9
    for record, _ in working_documents(data, unseen=True):
        analysis = analysed(record["text"], language="en")
        worst, *_, best = model.read(Outline(analysis)).ranks.argsort()
        assert [analysis.texts[row].split()[0] for row in (worst, best)] == ["Welcome", "Agreed"]
    assert to_data(train(seen, cases.load_cases(data, seen), embed, steps=150)) == stored


def test_a_tenth_of_the_working_documents_is_kept_from_training(data):
    seen, unseen = (
        {record["name"] for record, _ in working_documents(data, unseen)}
        for unseen in (False, True)
    )
    assert (len(seen), len(unseen), len(seen | unseen)) == (90, 10, 100)


def test_a_label_outlives_a_change_of_spacing_case_or_marks():
    assert labels()[key_of("“CAN everyone\nhear me, okay?”")] == "boilerplate"
