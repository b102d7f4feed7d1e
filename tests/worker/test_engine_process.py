import pickle
from pathlib import Path

import psutil
import pytest

from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_worker import messages
from gistmill_worker.engine_process import EngineProcess


def test_the_engine_gets_only_the_variables_that_it_needs(monkeypatch):
    secrets = ("OPENAI_API_KEY", "gistmill_storage_url", "GISTMILL_LLM_KEY", "HF_TOKEN", "MY_PATH")
    for name in (*secrets, "TESSDATA_PREFIX"):
        monkeypatch.setenv(name, "marked")
    before = psutil.Process().children()
    engine = EngineProcess(EngineSettings())
    try:
        assert engine.receive() == messages.Ready()
        (child,) = set(psutil.Process().children()) - set(before)
        marked = [name for name, value in child.environ().items() if value == "marked"]
    finally:
        engine.close()
    assert marked == ["TESSDATA_PREFIX"]


@pytest.mark.parametrize(
    "message",
    [
        messages.KeepDerived(1, "vectors", bytes(range(256))),
        messages.Succeeded('{"summary": "é"}', Path("/reel.mp4")),
        messages.Refused("no_text", "Empty.", None, None),
    ],
)
def test_a_message_arrives_as_it_was_sent(message):
    assert messages.decode(messages.encode(message)) == message


@pytest.mark.parametrize("data", [b"", pickle.dumps(messages.Ready()), b'\1{"stage": "other"}'])
def test_nothing_else_is_read_from_the_engine(data):
    with pytest.raises(ValueError, match=r"message|validation"):
        messages.decode(data)
