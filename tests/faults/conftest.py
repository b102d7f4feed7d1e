"""One service in each mode, which these tests break in turn and which is revived after each."""

import pytest

from dev.stack import Stack
from gistmill_shared.store.accounts import DEFAULT_ACCOUNT
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.deleting import delete_jobs
from tests.faults.held_jobs import BOTH_MODES, LEASE_SECONDS, Download, Reading
from tests.samples import VOSK_KOREAN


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
def reading(stack, web):
    held = Reading(stack, web)
    yield held
    held.release()
    delete_jobs(
        stack.database, Blobs(stack.settings, stack.database), DEFAULT_ACCOUNT, [held.job["id"]]
    )


@pytest.fixture
def download(stack, web):
    held = Download(stack, web)
    yield held
    held.release()


@pytest.fixture(params=["reading", "download"])
def held(request, stack):
    """A job in a slot, and then one that waits on the network."""
    return request.getfixturevalue(request.param)
