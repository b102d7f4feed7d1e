import os
import time

import pytest
from sqlalchemy import update

from dev.processes import wait_until
from dev.stack import ENGINE, MODES, Stack
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.tables import jobs
from tests import samples
from tests.calls import ended, result_of, submit, upload
from tests.worker.stores import working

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


def test_a_job_that_needs_too_much_memory_fails_and_one_whose_file_has_gone_too(own_store):
    store = own_store(job_memory_bytes=2**20)
    # Reading a pipe that nobody writes to keeps the engine busy until it is measured.
    os.mkfifo(store.settings.data_dir / "files/pipe")
    store.add(blob="pipe")
    store.add(blob="gone")
    woken = []
    with working(store, quick=1) as worker, work_queued.connected(woken.append):
        worker.wake("quick")
        wait_until(lambda: all(job.finished_at for job in store.rows()))
    assert [job.error_code for job in store.rows()] == ["too_large", "not_found"]
    assert woken == ["quick"], "With a second job due, it wakes another slot"
