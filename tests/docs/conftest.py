import pytest

from dev.stack import Stack
from gistmill_engine.catalogue import install
from gistmill_engine.context import Context
from gistmill_engine.finding.answering.finder import MODELS
from gistmill_shared.settings import load_settings
from tests.samples import VOSK_KOREAN


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """Default settings, with small models under the names of two that tests do not download."""
    models = tmp_path_factory.mktemp("models")
    context = Context(load_settings(), models / ".scratch")
    for name in ("whisper-base", *MODELS["english"]):
        (models / name).symlink_to(install(name, context))
    (models / "bart-large-cnn").symlink_to(install("t5-small", context))
    (models / "vosk-hi").symlink_to(VOSK_KOREAN)
    with Stack("embedded", model_dir=models) as stack:
        yield stack
