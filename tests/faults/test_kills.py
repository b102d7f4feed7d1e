import signal
import socket
import time

import pytest

from dev.loopback import Reply
from dev.processes import is_gone, send_signal, wait_until
from dev.stack import GISTMILL
from tests import samples
from tests.calls import ended, result_of, submit, upload
from tests.faults.scenes import (
    cluster_only,
    embedded_only,
    engine_at,
    process_of,
    row_of,
    scratch,
)


def test_a_job_survives_its_engine_being_killed(stack, download):
    download.engine.kill()
    assert download.finish()["attempts"] == 2


@cluster_only
def test_a_job_survives_its_pool_process_being_killed(stack, download):
    engine = download.engine
    engine.parent().kill()
    wait_until(lambda: is_gone(engine))
    assert download.finish()["attempts"] == 2


def test_a_job_survives_its_worker_being_killed_with_all_its_children(stack, download):
    process_of(stack, download.engine).kill()
    assert scratch(stack)
    stack.revive()
    assert download.finish()["attempts"] == 2


@pytest.fixture(scope="module")
def hours_of_sound(tmp_path_factory):
    file = tmp_path_factory.mktemp("sound") / "long.flac"
    samples.ffmpeg("-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono", "-t", 3 * 3600, file)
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
def test_a_worker_frozen_past_its_lease_writes_nothing_when_it_wakes(stack, download):
    engine = download.engine
    with process_of(stack, engine).frozen():
        spare = stack.launch(
            "spare", [GISTMILL, "worker", "--queues", row_of(stack, download.job).queue]
        )
        download.release.set()
        result_of(stack, download.job)
        first = ended(stack, download.job)
        spare.stop()
        del stack.processes["spare"]
    # The one slot takes this job only once it is done with the old one.
    result_of(stack, submit(stack, text=samples.ARTICLE))
    assert download.finish() == first
    assert first["attempts"] == 2


@embedded_only
def test_a_job_carries_on_after_the_whole_service_was_frozen_past_its_lease(stack, download):
    with stack.processes["api"].frozen():
        expired = row_of(stack, download.job).lease_until
        wait_until(lambda: time.time() > expired + 1)
    wait_until(lambda: (row_of(stack, download.job).lease_until or 0) > expired + 3)
    assert download.finish()["attempts"] == 1


@pytest.mark.parametrize("everyone", [False, True], ids=["as Docker does", "as systemd does"])
def test_sigterm_hands_a_job_back_within_ten_seconds_at_no_cost(stack, download, everyone):
    worker = process_of(stack, download.engine)
    family = worker.family()
    send_signal(family if everyone else family[:1], signal.SIGTERM)
    wait_until(lambda: not worker.is_running, seconds=10)
    row = row_of(stack, download.job)
    assert (row.status, row.attempts, row.crashes) == ("queued", 0, 0)
    assert worker.exit_code == 0
    assert not scratch(stack)
    wait_until(lambda: all(map(is_gone, family)))
    stack.revive()
    assert download.finish()["attempts"] == 1


def test_an_input_that_always_crashes_fails_alone_with_the_cause(stack, web):
    def crash_the_reader(_):
        wait_until(lambda: engine_at(stack, web)).send_signal(signal.SIGKILL)
        return Reply(samples.page())

    poison = submit(stack, url=web.serve("/page", crash_the_reader))
    others = [submit(stack, text=samples.ARTICLE) for _ in range(3)]
    failed = ended(stack, poison)
    assert (failed["error"]["code"], failed["attempts"]) == ("crashed", 3)
    assert "signal 9" in failed["error"]["message"]
    assert f'"job": "{poison["id"]}"' in stack.logs()
    for job in others:
        result_of(stack, job)
        assert ended(stack, job)["attempts"] == 1


def test_deleting_a_running_job_stops_it_and_leaves_no_byte(stack, web):
    word = "Xylographically"
    held = web.serve("/held", lambda handler: handler.rfile.read(1) and None)
    job = submit(stack, sources=[{"text": f"{word} speaking, it is secret."}, {"url": held}])
    engine = wait_until(lambda: engine_at(stack, web))
    assert stack.http.delete(f"/v1/jobs/{job['id']}").status_code == 204
    wait_until(lambda: is_gone(engine) and not scratch(stack))
    files = [file for file in stack.data_dir.rglob("*") if file.is_file()]
    assert not [file for file in files if word.encode() in file.read_bytes()]
    assert stack.http.get(f"/v1/jobs/{job['id']}").status_code == 404
    result_of(stack, submit(stack, text=samples.ARTICLE))
