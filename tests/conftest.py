import os

import pytest

from dev.loopback import LoopbackServer
from dev.stack import MODES, Stack
from dev.stand_ins import stand_in
from gistmill_engine.context import Context
from gistmill_shared.schemas.engine_settings import EngineSettings
from tests.samples import VOSK_KOREAN

SPEAKER_MODEL = "GISTMILL_SPEAKER_MODEL"


@pytest.fixture(scope="session", autouse=True)
def speaker_model():
    """Every recording gets speakers, in the services and commands that tests start too."""
    os.environ[SPEAKER_MODEL] = str(stand_in(SPEAKER_MODEL))
    return os.environ[SPEAKER_MODEL]


@pytest.fixture(
    scope="session",
    params=[pytest.param(mode, marks=pytest.mark.xdist_group(mode)) for mode in MODES],
)
def stack(request):
    """A running service that tests share. One that kills a process starts its own."""
    with Stack(request.param, vosk_model=VOSK_KOREAN, rewriting_model="t5-small") as running:
        yield running


@pytest.fixture
def web():
    with LoopbackServer() as server:
        yield server


@pytest.fixture
def context(tmp_path, speaker_model):
    settings = EngineSettings(allow_networks=["127.0.0.0/8"], speaker_model=speaker_model)
    return Context(settings, tmp_path / "scratch")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.failed:
        for value in getattr(item, "funcargs", {}).values():
            if isinstance(value, Stack):
                report.sections.append(("service logs", value.logs()[-6000:]))
    return report
