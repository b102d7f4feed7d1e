"""Adding a method or a reader, and retraining, in a copy of the checkout."""

import gzip
import json
import os
import random
import re
import shutil

import pytest

from dev.install import ROOT
from tests import samples
from tests.docs.examples import blocks, replaced, run

PACKAGES = ("api", "cli", "migrations", "shared", "worker")


@pytest.fixture
def checkout(tmp_path):
    for folder in (*PACKAGES, "benchmarks", "dev", "tests", "training"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "notes.txt").write_text(samples.ARTICLE)
    return tmp_path


def edit(file, replacements):
    file.write_text(replaced(file.read_text(), replacements))


def apply(diff, checkout):
    """Each part names its file, and has one line of that file and then the lines to add."""
    for part in re.split(r"^# ", diff, flags=re.MULTILINE)[1:]:
        name, *lines = part.splitlines()
        lines = [f"{line[1:]}\n" for line in lines]
        edit(checkout / name, {f"\n{lines[0]}": "\n" + "".join(lines)})


def write_data(folder):
    chance = random.Random(1)

    def write(name, lines):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress("\n".join(lines).encode()))

    def record(**more):
        said = chance.sample(samples.SENTENCES, 7)
        return json.dumps({"text": " ".join(said), "summary": said[0], **more})

    for kind in ("news", "news_titled", "papers", "bills", "meetings", "earnings"):
        write(f"summaries/{kind}.train.jsonl.gz", (record() for _ in range(6)))
    minutes = {"actions": [{"evidence": [[0, 40]]}], "decisions": []}
    write("minutes/ami.train.jsonl.gz", [record(**minutes)])
    documents = (record(kind="report", name=f"{number}.txt") for number in range(6))
    write("work/corpus/documents.jsonl.gz", documents)
    for kind in ("clothing", "hotels"):
        write(f"reviews/{kind}.jsonl.gz", (record(rating=stars) for stars in (1, 5) * 5))
    write("pos_masc.txt.gz", ["The_DT new_JJ reservoir_NN opened_VBD ._."] * 10)


def test_following_the_steps_adds_a_method_and_a_reader_and_retrains_every_model(checkout):
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(str(checkout / folder) for folder in PACKAGES),
        "DATA": str(checkout / "data"),
        "OPENBLAS_NUM_THREADS": "1",
    }
    # Training overwrites the models beside whichever engine it imports.
    where = "from gistmill_engine.models import trained; print(trained.shipped('ranker').parent)"
    models = checkout / "worker/gistmill_engine/models/trained"
    assert run("python", where, checkout, environment).strip() == str(models)
    shipped = {model: model.stat().st_mtime for model in models.glob("[!_]*")}
    write_data(checkout / "data")
    with (checkout / "training/ranker/written.tsv").open("a") as labels:
        print("point", samples.SENTENCES[0], sep="\t", file=labels)
    # The ranker takes as long on thirty texts as on thousands, and is trained eight times here.
    edit(checkout / "training/ranker/stages.py", {"STEPS = 3000": "STEPS = 2"})
    edit(checkout / "training/ranker/fitting.py", {"len(groups), 2000": "len(groups), 20"})
    # Every question runs the real models, so only the first of each file's texts is kept.
    for name, end in (("working.tsv", "\n"), ("articles.txt", "\n\n"), ("notes.txt", "\n=== ")):
        questions = checkout / "training/answers" / name
        questions.write_text(questions.read_text().split(end)[0])

    for _, kind, code in blocks(r"\w+ checkout"):
        if kind.startswith("python"):
            name, _, source = code.removeprefix("# ").partition("\n")
            (checkout / name).write_text(source)
        elif kind.startswith("diff"):
            apply(code, checkout)
        else:
            run("sh", code, checkout, environment)

    assert [model.name for model in shipped if model.stat().st_mtime == shipped[model]] == []
