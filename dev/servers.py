"""Private PostgreSQL and Redis servers on free loopback ports."""

import os
import pwd
import secrets
import signal
import subprocess
from pathlib import Path
from typing import Any

import psycopg
import redis
from psycopg import sql

from dev.install import find_program
from dev.processes import Process, free_port


class Postgres(Process):
    """As root it runs as `nobody`, who must be able to reach `folder`."""

    stop_signal = signal.SIGINT

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        user: dict[str, Any] = {"cwd": folder}
        password = folder / "password"
        if not password.exists():
            password.write_text(secrets.token_hex(16))
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            user |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            for owned in (folder, password):
                os.chown(owned, nobody.pw_uid, nobody.pw_gid)
        initdb = Path(find_program("initdb") or "initdb").resolve()
        data = folder / "data"
        if not data.exists():
            options = ["--username=gistmill", "--auth=scram-sha-256", "--encoding=UTF8"]
            options += ["--no-locale", "--no-sync", f"--pwfile={password}"]
            subprocess.run([initdb, *options, data], check=True, stdout=subprocess.DEVNULL, **user)
        port = free_port()
        self._server = f"postgresql://gistmill:{password.read_text()}@127.0.0.1:{port}"
        command = [str(initdb.with_name("postgres")), "-D", str(data), "-p", str(port)]
        super().__init__([*command, "-h", "127.0.0.1", "-k", ""], folder / "log", **user)

    def start(self) -> None:
        super().start()
        self.wait_for(self._answers)

    def database(self, name: str) -> str:
        """The URL of a database, which is made if it is new."""
        with psycopg.connect(f"{self._server}/postgres", autocommit=True) as connection:
            if not connection.execute(
                "SELECT FROM pg_database WHERE datname = %s", [name]
            ).rowcount:
                connection.execute(sql.SQL("CREATE DATABASE {}").format(sql.Identifier(name)))
        return f"{self._server}/{name}"

    def _answers(self) -> bool:
        try:
            psycopg.connect(f"{self._server}/postgres").close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(Process):
    """It keeps nothing on disk, so every start is empty."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        port, password = free_port(), secrets.token_hex(16)
        self.url = f"redis://:{password}@127.0.0.1:{port}/0"
        configuration = folder / "redis.conf"
        configuration.write_text(f'bind 127.0.0.1\nport {port}\nrequirepass {password}\nsave ""\n')
        super().__init__(["redis-server", str(configuration)], folder / "log", cwd=folder)

    def start(self) -> None:
        super().start()
        self.wait_for(self._answers)

    def _answers(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, retry=None) as client:
                return bool(client.ping())
        except redis.ConnectionError:
            return False
