import gzip
import json
import random

import numpy as np

from gistmill_engine.finding.ranker.model import from_data, to_data
from training.ranker.examples import load_examples
from training.ranker.stages import train


def invented(chance):
    """Its summary is the one sentence that starts with "Overall", wherever that stands."""
    sentences = [
        " ".join(["Today", *(f"w{chance.randrange(60)}" for _ in range(8))]) + "." for _ in range(8)
    ]
    key = chance.randrange(8)
    sentences[key] = sentences[key].replace("Today", "Overall")
    return {"text": " ".join(sentences), "summary": sentences[key]}


def test_training_learns_what_marks_a_summary_and_gives_the_same_model_twice(tmp_path):
    chance = random.Random(1)
    (tmp_path / "summaries").mkdir()
    for name in ("news", "news_titled", "papers", "bills", "meetings"):
        lines = "\n".join(json.dumps(invented(chance)) for _ in range(30))
        (tmp_path / f"summaries/{name}.train.jsonl.gz").write_bytes(gzip.compress(lines.encode()))
    examples = load_examples(tmp_path)
    seen = [each for each in examples if each.number >= 5]
    unseen = [each for each in examples if each.number < 5]
    stored = to_data(train(seen, steps=60))
    model = from_data(stored)
    right = [model.rank(each.outline).argmax() == each.merit.argmax() for each in unseen]
    assert np.mean(right) > 0.9
    assert to_data(train(seen, steps=60)) == stored
