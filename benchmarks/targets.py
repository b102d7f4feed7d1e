"""Running services to measure, and a client light enough to share two cores with them."""

import json
import os
import secrets
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

from dev.install import ROOT
from dev.processes import Process, free_port
from dev.servers import Postgres, Redis
from dev.stack import Mode, Stack

# How often a client of the baseline asks. Gistmill holds the request instead.
POLL_SECONDS = 0.005


class Target:
    def __init__(self, port: int, key: str, processes: Mapping[str, Process]) -> None:
        self.port = port
        self.key = key
        self.processes = processes
        self._threads = threading.local()

    def call(self, path: str, body: object = None) -> dict[str, Any]:
        if not hasattr(self._threads, "connection") or time.monotonic() - self._threads.used > 3:
            self._threads.connection = HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection: HTTPConnection = self._threads.connection
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "application/json"}
        sent = None if body is None else json.dumps(body).encode()
        connection.request("POST" if sent else "GET", path, sent, headers)
        response = connection.getresponse()
        answer: dict[str, Any] = json.load(response)
        self._threads.used = time.monotonic()
        assert response.status < 300, answer
        return answer

    def finish(self, job: dict[str, Any], lateness: float = 0) -> None:
        """`lateness` is the share of the wait so far that may pass between two polls."""
        started = time.monotonic()
        while job["status"] != "succeeded":
            assert job["status"] in ("queued", "running"), job
            job = self.call(f"/v1/jobs/{job['id']}?wait=60")
            if job["status"] != "succeeded":
                time.sleep(max(POLL_SECONDS, lateness * (time.monotonic() - started)))

    def summarize(self, text: str) -> None:
        self.finish(self.call("/v1/jobs?wait=60", {"text": text}))

    def members(self) -> list[psutil.Process]:
        return [member for process in self.processes.values() for member in process.family()]

    def cpu_seconds(self) -> float:
        """Of the API, the workers, PostgreSQL and Redis, with their children that have ended."""
        total = 0.0
        for member in self.members():
            with suppress(psutil.NoSuchProcess):
                total += sum(member.cpu_times()[:4])
        return total


def target_of(stack: Stack) -> Target:
    # A stored key, which is looked up on every request.
    return Target(stack.port, stack.command("keys", "create", "bench"), stack.processes)


@contextmanager
def gistmill(mode: Mode, **settings: object) -> Iterator[Target]:
    with Stack(mode, **settings) as stack:
        yield target_of(stack)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def baseline(*worker_flags: str) -> Iterator[Target]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="baseline-")))
        folder.chmod(0o711)
        postgres, redis = Postgres(folder / "postgres"), Redis(folder / "redis")
        port, key = free_port(), secrets.token_hex(16)
        for server in (postgres, redis):
            stack.callback(server.stop)
            server.start()
        variables = {"DATABASE_URL": postgres.database("jobs"), "BROKER_URL": redis.url, "KEY": key}
        place: dict[str, Any] = {"env": os.environ | variables, "cwd": ROOT}
        python = [sys.executable, "-m"]
        subprocess.run([*python, "benchmarks.baseline"], check=True, **place)
        serve = ["uvicorn", "benchmarks.baseline:app", "--port", str(port)]
        api = Process([*python, *serve], folder / "api.log", **place)
        work = ["celery", "-A", "benchmarks.baseline:celery", "worker", *worker_flags]
        worker = Process([*python, *work], folder / "worker.log", **place)
        for process in (api, worker):
            stack.callback(process.kill)
            process.start()
        api.wait_for(lambda: is_listening(port))
        yield Target(
            port, key, {"postgres": postgres, "redis": redis, "api": api, "worker": worker}
        )
