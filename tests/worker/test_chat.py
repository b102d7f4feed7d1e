"""`written` on a language model's server, with a worker in this process and one engine."""

import json
import threading

import pytest

from dev.processes import wait_until
from gistmill_shared.store.jobs import cancel_job
from tests.chat_servers import KEY, Scripted, as_json, says
from tests.engine.writing.test_servers import GOOD, OPENED
from tests.worker.stores import working


@pytest.fixture
def server(web):
    return Scripted(web)


@pytest.fixture
def store(own_store, server):
    store = own_store(llm_url=server.url, llm_key=KEY, threads=1)
    with working(store, quick=1, slow=1):
        yield store


def test_sentences_show_as_they_come_while_the_engine_runs_other_jobs(store, server):
    release = threading.Event()
    server.will(says(GOOD[:-10], lambda _: release.wait(120), GOOD[-10:]))
    (written,) = store.add(method="written")
    assert json.loads(wait_until(lambda: store.job(written).partial)) == [OPENED]
    assert store.wait_for(*store.add()).status == "succeeded"
    assert (store.job(written).status, store.job(written).stage) == ("running", "summarizing")
    release.set()
    job = store.wait_for(written)
    assert json.loads(job.result)["summary"] == GOOD
    assert (job.attempts, job.partial, job.replies, len(server.requests)) == (1, None, None, 1)
    assert {own.headers["authorization"] for own in server.web.received} == {f"Bearer {KEY}"}


def test_a_refusal_fails_the_job_and_a_cancel_hangs_up(store, server):
    server.will(as_json({}, 401))
    assert store.wait_for(*store.add(method="written")).error_code == "model_failed"
    hung_up = threading.Event()
    server.will(says(lambda handler: handler.rfile.read(1) or hung_up.set()))
    (written,) = store.add(method="written")
    wait_until(lambda: len(server.requests) == 2)
    cancel_job(store.database, "ana", written)
    wait_until(hung_up.is_set)
