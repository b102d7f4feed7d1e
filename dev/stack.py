"""A whole throwaway Gistmill in either mode, for tests and benchmarks.

A cluster runs the commands of docker-compose.yml's own services, as processes.
"""

import os
import secrets
import subprocess
import sys
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self

import httpx2
import psutil
import yaml

from dev.install import ROOT
from dev.processes import Process, free_port
from dev.servers import Postgres, Redis
from gistmill_shared.settings import Settings
from gistmill_shared.store.accounts import create_key
from gistmill_shared.store.database import Database

Mode = Literal["embedded", "cluster"]
MODES: tuple[Mode, ...] = ("embedded", "cluster")
# A word in the command of an engine process.
ENGINE = "gistmill_worker.engine_main"
GISTMILL = str(Path(sys.executable).with_name("gistmill"))


def compose_command(service: str) -> list[str]:
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    program, *arguments = services[service]["command"]
    assert program == "gistmill"
    return [GISTMILL, *arguments]


class Stack(ExitStack):
    """`settings` are named as in the Settings class. Loopback may be fetched unless they differ."""

    def __init__(self, mode: Mode, **settings: object) -> None:
        super().__init__()
        self.mode = mode
        self.folder = Path(self.enter_context(TemporaryDirectory(prefix="gistmill-stack-")))
        self.folder.chmod(0o711)
        self.data_dir = self.folder / "data"
        self.key = secrets.token_hex(16)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = self.client(self.key)
        self.processes: dict[str, Process] = {}
        defaults = {"data_dir": self.data_dir, "api_key": self.key, "allow_networks": "127.0.0.0/8"}
        self.environment = os.environ | {
            f"GISTMILL_{name.upper()}": str(value) for name, value in (defaults | settings).items()
        }

    def __enter__(self) -> Self:
        with ExitStack() as on_failure:
            on_failure.callback(self.close)
            if self.mode == "cluster":
                self._start_servers()
            self.prepare()
            if self.mode == "cluster":
                self._start_workers()
            listen = ["--host", "127.0.0.1", "--port", str(self.port)]
            self.launch("api", [*compose_command("api"), *listen]).wait_for(self.is_ready)
            on_failure.pop_all()
        return self

    def prepare(self) -> None:
        """For a subclass to fill the empty store, before any part of Gistmill has started."""

    def client(self, key: str) -> httpx2.Client:
        headers = {"Authorization": f"Bearer {key}"}
        return self.enter_context(
            httpx2.Client(base_url=self.url, headers=headers, timeout=90, trust_env=False)
        )

    def new_key(self, account: str) -> str:
        return create_key(self.database, account)

    def command(self, *arguments: str) -> str:
        """Run `gistmill` with this stack's settings, and return what it prints."""
        output = subprocess.check_output([GISTMILL, *arguments], env=self.environment, text=True)
        return output.strip()

    def launch(self, name: str, command: list[str]) -> Process:
        process = Process(command, self.folder / f"{name}.log", env=self.environment)
        self._start(name, process)
        return process

    def is_ready(self) -> bool:
        try:
            return self.http.get("/readyz").is_success
        except httpx2.TransportError:
            return False

    def revive(self) -> None:
        """Start again whatever has stopped, and wait until jobs are taken."""
        for process in self.processes.values():
            if not process.is_running:
                process.start()
        self.processes["api"].wait_for(self.is_ready)

    def members(self, word: str) -> list[psutil.Process]:
        """Every process of this stack with `word` in its command."""
        return [member for process in self.processes.values() for member in process.members(word)]

    @property
    def settings(self) -> Settings:
        """Enough of them to open its store."""
        return Settings(
            data_dir=self.data_dir,
            database_url=self.environment.get("GISTMILL_DATABASE_URL"),
            broker_url=self.environment.get("GISTMILL_BROKER_URL"),
        )

    @cached_property
    def database(self) -> Database:
        """For looking at the store from outside."""
        database = Database(self.settings)
        self.callback(database.close)
        return database

    def logs(self) -> str:
        return "".join(f"--- {log.name}\n{log.read_text()}" for log in self.folder.glob("*.log"))

    def _start(self, name: str, process: Process) -> None:
        self.processes[name] = process
        self.callback(process.stop if name == "postgres" else process.kill)
        process.start()

    def _start_servers(self) -> None:
        postgres, redis = Postgres(self.folder / "postgres"), Redis(self.folder / "redis")
        self._start("postgres", postgres)
        self._start("redis", redis)
        self.environment["GISTMILL_DATABASE_URL"] = postgres.database("gistmill")
        self.environment["GISTMILL_BROKER_URL"] = redis.url

    def _start_workers(self) -> None:
        subprocess.run(compose_command("migrate"), env=self.environment, check=True)
        for worker in ("quick-worker", "slow-worker"):
            self.launch(worker, compose_command(worker))
