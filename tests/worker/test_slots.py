import os
import threading
import time

import pytest
from sqlalchemy import select, update

from dev.loopback import Reply
from dev.processes import wait_until
from dev.stack import ENGINE, MODES, Stack
from gistmill_migrations import migrate
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.tables import jobs
from gistmill_worker.slot import Slot
from tests import samples
from tests.calls import ended, result_of, submit, upload
from tests.worker.stores import Store

SETTINGS = {
    "quick_workers": 2,
    "job_timeout_seconds": 9,
    "idle_engine_seconds": 2,
    "retention_days": 1,
    "upload_retention_days": 0,
}


@pytest.fixture(
    scope="module",
    params=[pytest.param(mode, marks=pytest.mark.xdist_group(f"slots {mode}")) for mode in MODES],
)
def stack(request):
    with Stack(request.param, **SETTINGS) as running:
        yield running


def test_an_input_that_never_ends_fails_alone_with_the_cause(stack, web):
    endless = submit(stack, url=web.serve("/page", lambda handler: handler.rfile.read(1) and None))
    result_of(stack, submit(stack, text=samples.ARTICLE))
    error = ended(stack, endless)["error"]
    assert error["code"] == "timeout"
    assert "GISTMILL_JOB_TIMEOUT_SECONDS" in error["message"]


def test_a_batch_is_spread_over_all_slots(stack, web):
    queues = []

    def note_what_runs():
        with stack.database.read() as connection:
            queues.extend(connection.scalars(select(jobs.c.queue).filter_by(status="running")))

    both = threading.Barrier(2, note_what_runs)

    def once_the_other_has_come(_):
        both.wait(60)
        return Reply(samples.page())

    batch = {"jobs": [{"url": web.serve("/page", once_the_other_has_come)}] * 2}
    for job in stack.http.post("/v1/jobs/batch", json=batch).json()["jobs"]:
        result_of(stack, job)
    assert queues == ["quick", "quick"]


def test_an_idle_slow_engine_gives_its_memory_back(stack):
    job = submit(stack, text=samples.ARTICLE)
    ended(stack, job)
    with stack.database.write() as connection:
        again = update(jobs).values(status="queued", queue="slow", finished_at=None)
        connection.execute(again.filter_by(id=job["id"]))
    wait_until(lambda: len(stack.members(ENGINE)) == 3)
    wait_until(lambda: len(stack.members(ENGINE)) == 2)


def test_the_sweeper_removes_uploads_and_jobs_past_their_time(stack):
    job = upload(stack, "dam.txt", samples.ARTICLE.encode())
    wait_until(lambda: not list((stack.data_dir / "files").iterdir()))
    result_of(stack, job)
    with stack.database.write() as connection:
        earlier = update(jobs).values(finished_at=time.time() - 2 * 86_400)
        connection.execute(earlier.filter_by(id=job["id"]))
    wait_until(lambda: stack.http.get(f"/v1/jobs/{job['id']}").status_code == 404)


def test_a_job_that_needs_too_much_memory_fails_and_one_whose_file_has_gone_too(tmp_path):
    store, stop = Store(data_dir=tmp_path, job_memory_bytes=2**20), threading.Event()
    migrate(store.database)
    # Reading a pipe that nobody writes to keeps the engine busy until it is measured.
    os.mkfifo(tmp_path / "files/pipe")
    store.add(blob="pipe")
    store.add(blob="gone")
    woken = []
    slot = Slot(store.settings, store.database, "quick", stop)
    with work_queued.connected(woken.append):
        slot.work(stop.set)
    slot.close()
    assert [job.error_code for job in store.rows()] == ["too_large", "not_found"]
    assert woken == ["quick"], "With a second job due, it wakes another slot"
    store.database.close()
