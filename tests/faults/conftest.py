"""One service in each mode, which these tests break in turn and which is revived after each."""

import pytest

from dev.stack import Stack
from tests.conftest import VOSK_KOREAN
from tests.faults.scenes import BOTH_MODES, LEASE_SECONDS, Download


@pytest.fixture(scope="session")
def stack_in():
    stacks = {}
    settings = {"lease_seconds": LEASE_SECONDS, "quick_workers": 1, "fetch_timeout_seconds": 240}

    def get(mode):
        if mode not in stacks:
            stacks[mode] = Stack(mode, vosk_model=VOSK_KOREAN, **settings).__enter__()
        return stacks[mode]

    yield get
    for running in stacks.values():
        running.close()


@pytest.fixture(params=BOTH_MODES)
def stack(request, stack_in):
    running = stack_in(request.param)
    running.revive()
    return running


@pytest.fixture
def download(stack, web):
    """A running job, half of the way through its download."""
    held = Download(stack, web)
    yield held
    held.release.set()
