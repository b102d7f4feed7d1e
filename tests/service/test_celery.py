"""The cluster as Celery's own tools show it."""

import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import pytest
import redis
import trustme
from sqlalchemy import select

from dev.loopback import Reply
from dev.processes import Process, free_port, wait_until
from dev.servers import Redis
from dev.stack import GISTMILL, Stack
from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings
from gistmill_shared.store.tables import jobs, sources
from gistmill_worker.broker import answers, celery_app
from tests import printing, samples
from tests.calls import ended, result_of, submit, upload

pytestmark = pytest.mark.xdist_group("celery")

CELERY = [str(Path(sys.executable).with_name("celery")), "-A", "gistmill_worker.celery"]
SLOW = "gistmill:slow"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """Its processes are given another application's settings too."""
    other = Redis(tmp_path_factory.mktemp("other"))
    other.start()
    running = Stack("cluster", quick_workers=1, threads=1)
    for name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
        running.environment[f"CELERY_{name}"] = other.url
    with running:
        yield running
    with redis.Redis.from_url(other.url) as client:
        assert client.keys() == []
    other.kill()


@pytest.fixture
def broker(stack):
    with redis.Redis.from_url(stack.settings.broker_url) as client:
        yield client


@pytest.fixture(scope="module")
def scan():
    return printing.saved(printing.photographed(printing.wrapped(samples.SENTENCES[0])))


def inspect(stack, what):
    command = [*CELERY, "inspect", what, "--json", "--timeout=1.5"]
    output = subprocess.run(command, env=stack.environment, capture_output=True, check=False).stdout
    return {name.split("-")[0]: reply for name, reply in json.loads(output or "{}").items()}


def backlog(broker):
    messages = reversed(broker.lrange(SLOW, 0, -1))
    return [json.loads(message)["headers"]["argsrepr"].strip("[]'") for message in messages]


def status(stack, job):
    with stack.database.read() as connection:
        return tuple(
            connection.execute(select(*jobs.c["queue", "status"]).filter_by(id=job["id"])).one()
        )


def test_every_worker_answers_a_ping(stack):
    assert wait_until(lambda: len(found := inspect(stack, "ping")) == 2 and found) == {
        queue: {"ok": "pong"} for queue in ("quick", "slow")
    }


def test_another_applications_keys_are_left_alone(stack, broker):
    for name in ("quick", "slow", "webhooks", "celery"):
        broker.lpush(name, "theirs")
    result_of(stack, submit(stack, text=samples.ARTICLE))
    others = {key for key in broker.scan_iter() if not key.startswith(b"gistmill:")}
    assert others == {b"quick", b"slow", b"webhooks", b"celery"}


def test_the_slow_queue_follows_its_backlog_and_accounts_still_take_turns(stack, broker, scan):
    stack.processes["slow-worker"].stop()
    mine = [upload(stack, "page.png", scan) for _ in range(5)]
    ids = [job["id"] for job in mine]
    wait_until(lambda: backlog(broker) == ids)
    stack.http.post(f"/v1/jobs/{ids.pop(1)}/cancel")
    wait_until(lambda: backlog(broker) == ids)
    broker.delete(SLOW)
    wait_until(lambda: backlog(broker) == ids)
    ben = stack.client(stack.new_key("ben"))
    last = ben.post("/v1/jobs", files={"file": ("page.png", scan)}).json()["id"]
    wait_until(lambda: backlog(broker) == [*ids, last])
    stack.revive()
    finished = [ended(stack, {"id": job})["finished_at"] for job in ids]
    assert finished == sorted(finished)
    assert ben.get(f"/v1/jobs/{last}").json()["finished_at"] < finished[1]
    wait_until(lambda: not broker.exists(SLOW, "gistmill:next"))


def test_celerys_tools_show_a_slow_job_by_its_id(stack):
    port = free_port()
    stack.environment["FLOWER_UNAUTHENTICATED_API"] = "true"
    flower = stack.launch("flower", [*CELERY, "flower", "--address=127.0.0.1", f"--port={port}"])
    seen = stack.enter_context(httpx2.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False))

    def shows_tasks():
        """Flower turns the workers' events on by itself, within a few seconds."""
        result_of(stack, submit(stack, text=samples.ARTICLE))
        with suppress(httpx2.TransportError):
            return seen.get("/api/tasks").json()

    flower.wait_for(shows_tasks)
    with stack.processes["slow-worker"].frozen():
        job = upload(stack, "page.tiff", printing.saved(printing.photographed(printing.wrapped())))
        wait_until(lambda: status(stack, job) == ("slow", "queued"))
        # A pipe that nobody writes to keeps it running.
        with stack.database.read() as connection:
            blob = connection.scalar(select(sources.c.blob).filter_by(job_id=job["id"]))
        (file := stack.data_dir / "files" / blob).unlink()
        os.mkfifo(file)
    (task,) = wait_until(lambda: inspect(stack, "active").get("slow"))
    assert (task["name"], task["args"]) == ("gistmill.slow_job", [job["id"]])
    wait_until(lambda: job["id"] in seen.get("/api/tasks?state=STARTED").text)
    assert "slow" in seen.get("/api/queues/length").text
    stack.http.delete(f"/v1/jobs/{job['id']}")
    stack.processes.pop("flower").kill()


def test_webhooks_may_have_a_worker_of_their_own(stack, web):
    stack.processes["quick-worker"].kill()
    own = [
        stack.launch(queue, [GISTMILL, "worker", "--queues", queue])
        for queue in ("quick", "webhooks")
    ]
    submit(stack, text=samples.ARTICLE, webhook_url=web.serve("/hook", Reply()))
    wait_until(lambda: web.received)
    assert all(worker.is_running for worker in own)


def app_at(url):
    return celery_app(Settings(database_url="postgresql://unused", broker_url=url))


def test_a_rediss_certificate_is_verified(tmp_path, monkeypatch):
    authority, port = trustme.CA(), free_port()
    authority.cert_pem.write_to_path(trusted := tmp_path / "authority.pem")
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
        own := tmp_path / "own.pem"
    )
    options = f"--port 0 --tls-port {port} --tls-cert-file {own} --tls-key-file {own}"
    options += " --tls-auth-clients no --bind 127.0.0.1 127.0.0.2"
    server = Process(["redis-server", *options.split()], tmp_path / "log", cwd=tmp_path)
    server.start()
    try:
        server.wait_for(
            lambda: answers(app_at(f"rediss://127.0.0.1:{port}?ssl_ca_certs={trusted}"))
        )
        assert not answers(app_at(f"rediss://127.0.0.1:{port}"))
        assert not answers(app_at(f"rediss://127.0.0.2:{port}?ssl_ca_certs={trusted}"))
        monkeypatch.setenv("SSL_CERT_FILE", str(trusted))
        assert answers(app_at(f"rediss://127.0.0.1:{port}"))
        assert not answers(app_at(f"rediss://127.0.0.2:{port}"))
    finally:
        server.kill()


class _BehindSentinel(Stack):
    def prepare(self):
        unheard = self.enter_context(socket.socket())
        unheard.bind(("127.0.0.1", 0))
        master, port = urlsplit(self.settings.broker_url), free_port()
        dead = unheard.getsockname()[1]
        (configuration := self.folder / "sentinel.conf").write_text(
            f"bind 127.0.0.1\nport {port}\nrequirepass watch\n"
            f"sentinel monitor jobs 127.0.0.1 {master.port} 1\n"
            f"sentinel auth-pass jobs {master.password}\n"
        )
        self.launch("sentinel", ["redis-server", str(configuration), "--sentinel"])
        self.environment["GISTMILL_BROKER_URL"] = (
            f"sentinel://:{master.password}@127.0.0.1:{dead};sentinel://127.0.0.1:{port}/1"
            "?master_name=jobs&sentinel_password=watch"
        )


def test_redis_may_be_found_through_sentinels():
    with _BehindSentinel("cluster", quick_workers=1) as stack:
        wait_until(lambda: len(inspect(stack, "ping")) == 2)
        result_of(stack, submit(stack, text=samples.ARTICLE))
        assert stack.http.get("/readyz").json()["missing"] == []
        assert "Cannot reach the broker" not in stack.logs()


def test_another_kind_of_broker_is_refused_in_plain_words():
    with pytest.raises(GistmillError, match="begins with redis://"):
        app_at("amqp://unused")
