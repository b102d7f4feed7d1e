import resource
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psutil

from dev.loopback import Reply
from dev.processes import frozen, wait_until
from dev.stack import ENGINE
from gistmill_shared.store.database import Database
from tests import samples
from tests.calls import ended, result_of, submit, upload
from tests.faults.held_jobs import (
    cluster_only,
    embedded_only,
    lease_end,
    row_of,
    scratch,
    wait_for_expiry,
)


def submit_many(stack):
    # Redis's own timeout is three seconds, so a request that waited for it would fail here.
    answers = [
        stack.http.post("/v1/jobs", json={"text": samples.ARTICLE}, timeout=2.5) for _ in range(10)
    ]
    assert {answer.status_code for answer in answers} <= {200, 202}
    return [answer.json() for answer in answers]


def assert_unavailable(answer):
    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
    assert int(answer.headers["Retry-After"]) > 0


@cluster_only
def test_jobs_are_taken_and_run_while_redis_is_down_and_once_it_restarts_empty(stack, reading):
    jobs = submit_many(stack)
    stack.processes["redis"].kill()
    jobs += submit_many(stack)
    reading.release()
    for job in jobs:
        result_of(stack, job)
    result_of(stack, submit(stack, text=samples.ARTICLE))
    assert stack.http.get("/readyz").json()["missing"] == ["redis"]
    assert reading.finish()["attempts"] == 1
    stack.revive()
    wait_until(lambda: not stack.http.get("/readyz").json()["missing"])
    result_of(stack, submit(stack, text=samples.ARTICLE))


@cluster_only
def test_jobs_are_taken_while_redis_is_frozen(stack):
    with stack.processes["redis"].frozen():
        jobs = submit_many(stack)
    for job in jobs:
        result_of(stack, job)


@cluster_only
def test_work_finished_while_postgres_is_away_is_kept(stack, held):
    queued = submit_many(stack)
    lease_until = lease_end(stack, held.job)
    stack.processes["postgres"].kill()
    assert_unavailable(stack.http.post("/v1/jobs", json={"text": samples.ARTICLE}))
    held.release()
    wait_for_expiry(lease_until)
    stack.revive()
    assert held.finish()["attempts"] == 1
    for job in queued:
        result_of(stack, job)


@cluster_only
def test_requests_are_refused_and_work_is_kept_while_postgres_is_frozen(stack, reading):
    lease_until = lease_end(stack, reading.job)
    with stack.processes["postgres"].frozen():
        reading.release()
        wait_for_expiry(lease_until)
        assert_unavailable(stack.http.post("/v1/jobs", json={"text": samples.ARTICLE}))
        assert_unavailable(stack.http.get("/readyz"))
    reading.finish()
    result_of(stack, submit(stack, text=samples.ARTICLE))


@cluster_only
def test_nothing_fails_after_postgres_restarts_while_idle(stack):
    stack.processes["postgres"].stop()
    stack.processes["postgres"].start()
    with ThreadPoolExecutor(4) as clients:
        body = {"text": samples.ARTICLE}
        answers = clients.map(lambda _: stack.http.post("/v1/jobs?wait=60", json=body), range(8))
        assert {(job.json()["status"], job.json()["attempts"]) for job in answers} == {
            ("succeeded", 1)
        }


@cluster_only
def test_a_connection_that_was_closed_a_moment_after_its_use_is_replaced(stack, monkeypatch):
    monkeypatch.setattr("gistmill_shared.store.database._FRESH_SECONDS", 3600)
    ask = "SELECT pg_backend_pid()"
    with closing(Database(stack.settings)) as database:
        with database.read() as connection:
            first = connection.exec_driver_sql(ask).scalar()
        with stack.database.read() as other:
            other.exec_driver_sql(f"SELECT pg_terminate_backend({first}, 10000)")
        with database.read() as connection:
            assert connection.exec_driver_sql(ask).scalar() != first


@contextmanager
def full_disk(processes):
    """The kernel refuses these processes' writes to files, and no disk has to be filled."""
    unlimited = (resource.RLIM_INFINITY, resource.RLIM_INFINITY)
    for process in processes:
        process.rlimit(resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    try:
        yield
    finally:
        for process in processes:
            process.rlimit(resource.RLIMIT_FSIZE, unlimited)


def test_an_upload_to_a_full_disk_is_refused_and_leaves_nothing(stack):
    with full_disk([psutil.Process(stack.processes["api"].pid)]):
        assert_unavailable(stack.http.post("/v1/jobs", files={"file": ("a.pdf", samples.pdf())}))
        assert "the data folder (File too large)" in stack.http.get("/readyz").json()["detail"]
    assert not scratch(stack)
    assert not list((stack.data_dir / "files").glob("*"))


def test_jobs_wait_while_the_storage_volume_is_away(stack):
    files = stack.data_dir / "files"
    result_of(stack, submit(stack, text=samples.ARTICLE))
    with frozen(stack.members(ENGINE)):
        jobs = [upload(stack, "dam.pdf", samples.pdf()) for _ in range(3)]
        elsewhere = files.rename(stack.folder / "elsewhere")
        files.mkdir()
    try:
        for job in jobs:
            wait_until(lambda: (row := row_of(stack, job)).attempts and row.status != "running")  # noqa: B023
            assert row_of(stack, job).finished_at is None
        assert stack.http.delete(f"/v1/jobs/{jobs[0]['id']}").status_code == 204
    finally:
        elsewhere.rename(files)
    for job in jobs[1:]:
        result_of(stack, job)
        stack.http.delete(f"/v1/jobs/{job['id']}")
    wait_until(lambda: not list(files.iterdir()))


@cluster_only
def test_a_download_that_finds_the_disk_full_waits_for_room(stack, web):
    result_of(stack, submit(stack, text=samples.ARTICLE))
    with full_disk([psutil.Process(stack.processes["quick-worker"].pid)]):
        job = submit(stack, url=web.serve("/page", Reply(samples.page())))
        wait_until(lambda: row_of(stack, job).delay)
        assert row_of(stack, job).finished_at is None
    result_of(stack, job)


@embedded_only
def test_work_finished_while_the_database_is_full_is_kept(stack, reading):
    with full_disk([psutil.Process(stack.processes["api"].pid)]):
        assert_unavailable(stack.http.post("/v1/jobs", json={"text": samples.ARTICLE}))
        reading.release()
        wait_for_expiry(lease_end(stack, reading.job))
        assert stack.http.get(f"/v1/jobs/{reading.job['id']}").json()["status"] == "running"
    reading.finish()
    assert ended(stack, reading.job)["attempts"] == 1
