import json
import shutil
from pathlib import Path

import pytest

from gistmill_engine.context import Context
from gistmill_engine.writing.seq2seq.folders import rewriting_folder
from gistmill_engine.writing.seq2seq.model import Seq2Seq
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.engine_settings import EngineSettings


@pytest.fixture
def checkpoint(tmp_path):
    return shutil.copytree(Path(__file__).parents[2] / "data/tiny_bart", tmp_path / "mine")


@pytest.fixture
def empty(tmp_path):
    return Context(EngineSettings(model_dir=tmp_path / "models"), tmp_path)


def test_a_converted_bart_writes_what_it_was_taught(checkpoint, empty):
    model = Seq2Seq(rewriting_folder(str(checkpoint), empty), "cpu", 1)
    lessons = json.loads((checkpoint / "lessons.json").read_text())
    passages = model.write([model.tokens(lesson["text"]) for lesson in lessons], words=60)
    for passage, lesson in zip(passages, lessons, strict=True):
        assert passage.text.strip().startswith(lesson["summary"][:150])
    assert "</s>" not in model.tokens("The tag </s> ends it.")


def test_a_local_model_is_converted_once_and_again_when_it_changes(checkpoint, empty):
    first = rewriting_folder(str(checkpoint), empty)
    assert rewriting_folder(str(checkpoint), empty) == first
    assert rewriting_folder(str(first), empty) == first
    (checkpoint / "config.json").write_text((checkpoint / "config.json").read_text() + "\n")
    assert rewriting_folder(str(checkpoint), empty) != first


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("config.json", '{"model_type": "llama"}', "its kind is llama"),
        ("config.json", '{"model_type": "bart"}', "lacks 'vocab_size'"),
        ("model.safetensors", "half a download", "header"),
        ("pytorch_model.bin", "version https://git-lfs", "pytorch_model.bin is damaged"),
        ("tokenizer.json", "{", "tokenizer"),
        ("pytorch_model.bin", None, "model.safetensors"),
    ],
)
def test_an_unusable_model_is_refused_with_the_cause(checkpoint, empty, file, content, cause):
    if content is None:
        (checkpoint / file).unlink()
    else:
        (checkpoint / file).write_text(content)
    with pytest.raises(GistmillError, match=f"{cause}.*GISTMILL_REWRITING_MODEL") as refusal:
        rewriting_folder(str(checkpoint), empty)
    assert refusal.value.code == "missing_model"


def test_a_mistyped_folder_is_not_taken_for_a_repository(tmp_path, empty):
    with pytest.raises(GistmillError, match="no such folder"):
        rewriting_folder(str(tmp_path / "nowhere"), empty)


def test_t5_is_one_model_under_both_of_its_names(context):
    folder = rewriting_folder("google-t5/t5-small", context)
    assert (
        folder == rewriting_folder("t5-small", context) == context.settings.model_dir / "t5-small"
    )
