import signal
import socket
import threading
from functools import partial

import pytest
from sqlalchemy import update

from dev.loopback import Reply
from dev.processes import ffmpeg, is_gone, send_signal, wait_until
from dev.stack import GISTMILL
from gistmill_shared.store.tables import jobs
from tests import samples
from tests.calls import ended, result_of, submit, upload
from tests.faults.held_jobs import (
    cluster_only,
    embedded_only,
    lease_end,
    process_of,
    row_of,
    scratch,
    wait_for_expiry,
)


def test_a_job_survives_its_engine_being_killed(stack, reading):
    reading.holder.kill()
    assert reading.finish()["attempts"] == 2


@cluster_only
def test_a_worker_of_all_queues_replaces_one_of_its_own_and_stops_them_all(stack, web):
    for name in ("quick-worker", "slow-worker"):
        stack.processes[name].kill()
    everything = stack.launch("spare", [GISTMILL, "worker"])
    del stack.processes["spare"]
    result_of(stack, submit(stack, text=samples.ARTICLE))
    (quick,) = everything.members("--queues=quick")
    quick.kill()
    result_of(stack, submit(stack, text=samples.ARTICLE, webhook_url=web.serve("/hook", Reply())))
    wait_until(lambda: web.received)
    family = everything.family()
    everything.stop()
    assert everything.exit_code == 0
    wait_until(lambda: all(map(is_gone, family)))


@cluster_only
def test_readiness_names_a_worker_that_died_in_the_middle_of_a_job(stack, reading):
    assert stack.http.get("/readyz").json()["missing"] == []
    queue = row_of(stack, reading.job).queue
    for name in ("quick-worker", "slow-worker"):
        stack.processes[name].kill()
    missing = wait_until(lambda: stack.http.get("/readyz").json()["missing"])
    assert (missing, row_of(stack, reading.job).status) == (
        [f"a worker for the {queue} queue"],
        "running",
    )
    stack.revive()
    reading.finish()
    assert stack.http.get("/readyz").json()["missing"] == []


@cluster_only
def test_readiness_names_a_queue_that_no_worker_reads(stack):
    stack.processes["quick-worker"].kill()
    job = submit(stack, text=samples.ARTICLE)
    with stack.database.write() as connection:
        connection.execute(update(jobs).filter_by(id=job["id"]).values(run_at=jobs.c.run_at - 60))
    assert stack.http.get("/readyz").json()["missing"] == ["a worker for the quick queue"]
    stack.revive()
    result_of(stack, job)


def test_a_job_survives_its_worker_being_killed_with_all_its_children(stack, download):
    process_of(stack, download.holder).kill()
    assert scratch(stack)
    stack.revive()
    assert download.finish()["attempts"] == 2


@pytest.fixture(scope="module")
def hours_of_sound(tmp_path_factory):
    file = tmp_path_factory.mktemp("sound") / "long.flac"
    ffmpeg("-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono", "-t", 3 * 3600, file)
    return file.read_bytes()


def test_no_ffmpeg_or_other_child_outlives_a_killed_worker(stack, hours_of_sound):
    job = upload(stack, "long.flac", hours_of_sound, speech_engine="vosk", language="ko")
    (ffmpeg, *_) = wait_until(lambda: stack.members("s16le"))
    # Stopped, it cannot notice that its pipe has closed.
    ffmpeg.suspend()
    worker = process_of(stack, ffmpeg)
    family = worker.family()
    family[0].kill()
    wait_until(lambda: all(map(is_gone, family)))
    stack.revive()
    assert stack.http.delete(f"/v1/jobs/{job['id']}").status_code == 204
    wait_until(lambda: not scratch(stack) and not stack.members("s16le"))
    assert not list((stack.data_dir / "files").glob("*"))


def test_killing_the_api_loses_no_accepted_job_and_leaves_no_half_upload(stack):
    with socket.create_connection(("127.0.0.1", stack.port)) as client:
        client.sendall(
            f"POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {stack.key}\r\n"
            "Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 900000\r\n\r\n"
            '--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'
            f"{samples.ARTICLE * 100}".encode()
        )
        wait_until(lambda: scratch(stack))
        accepted = [submit(stack, text=samples.ARTICLE) for _ in range(5)]
        stack.processes["api"].kill()
    stack.revive()
    for job in accepted:
        result_of(stack, job)
    wait_until(lambda: not scratch(stack))


@cluster_only
def test_a_worker_frozen_past_its_lease_writes_nothing_when_it_wakes(stack, reading):
    engine = reading.holder
    with process_of(stack, engine).frozen():
        spare = stack.launch(
            "spare", [GISTMILL, "worker", "--queues", row_of(stack, reading.job).queue]
        )
        reading.release()
        result_of(stack, reading.job)
        first = ended(stack, reading.job)
        spare.stop()
        del stack.processes["spare"]
    # The one slot takes this job only once it is done with the old one.
    result_of(stack, submit(stack, text=samples.ARTICLE))
    assert reading.finish() == first
    assert first["attempts"] == 2


@embedded_only
def test_a_job_carries_on_after_the_whole_service_was_frozen_past_its_lease(stack, reading):
    with stack.processes["api"].frozen():
        wait_for_expiry(expired := lease_end(stack, reading.job))
    wait_until(lambda: (lease_end(stack, reading.job) or 0) > expired + 3)
    assert reading.finish()["attempts"] == 1


@pytest.mark.parametrize(
    ("held", "everyone"),
    [("reading", False), ("reading", True), ("download", False)],
    ids=["as Docker does", "as systemd does", "in a download"],
    indirect=["held"],
)
def test_sigterm_hands_a_job_back_within_ten_seconds_at_no_cost(stack, held, everyone):
    worker = process_of(stack, held.holder)
    family = worker.family()
    send_signal(family if everyone else family[:1], signal.SIGTERM)
    wait_until(lambda: not worker.is_running, seconds=10)
    row = row_of(stack, held.job)
    assert (row.status, row.attempts, row.crashes) == ("queued", 0, 0)
    assert worker.exit_code == 0
    assert not scratch(stack)
    wait_until(lambda: all(map(is_gone, family)))
    stack.revive()
    assert held.finish()["attempts"] == 1


def test_an_input_that_always_crashes_fails_alone_with_the_cause(stack, reading):
    others = [submit(stack, text=samples.ARTICLE) for _ in range(3)]
    for _ in range(3):
        (engine := reading.holder).kill()
        wait_until(partial(is_gone, engine))
    failed = ended(stack, poison := reading.job)
    assert (failed["error"]["code"], failed["attempts"]) == ("crashed", 3)
    assert "signal 9" in failed["error"]["message"]
    assert f'"job": "{poison["id"]}"' in stack.logs()
    for job in others:
        result_of(stack, job)
        assert ended(stack, job)["attempts"] == 1


def test_deleting_a_running_job_ends_its_engine(stack, reading):
    engine = reading.holder
    assert stack.http.delete(f"/v1/jobs/{reading.job['id']}").status_code == 204
    wait_until(lambda: is_gone(engine))
    result_of(stack, submit(stack, text=samples.ARTICLE))


def test_deleting_a_job_stops_its_download_and_leaves_no_byte(stack, web):
    word = "Xylographically"
    hung_up = threading.Event()
    held = web.serve("/held", lambda handler: handler.rfile.read(1) or hung_up.set())
    page = web.serve("/page", Reply(f"{word} put, it is secret.".encode()))
    job = submit(stack, sources=[{"text": f"{word} speaking."}, {"url": page}, {"url": held}])
    wait_until(
        lambda: (
            len(web.received) == 2
            and any(
                word.encode() in file.read_bytes()
                for file in stack.data_dir.glob("files/*")
                if file.is_file()
            )
        )
    )
    assert stack.http.delete(f"/v1/jobs/{job['id']}").status_code == 204
    wait_until(lambda: hung_up.is_set() and not scratch(stack))
    files = [file for file in stack.data_dir.rglob("*") if file.is_file()]
    assert not [file for file in files if word.encode() in file.read_bytes()]
    assert stack.http.get(f"/v1/jobs/{job['id']}").status_code == 404
    result_of(stack, submit(stack, text=samples.ARTICLE))
