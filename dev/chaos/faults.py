"""What is done to the service."""

import random
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from tempfile import TemporaryDirectory

from dev.processes import Process, send_signal
from dev.stack import ENGINE, Stack
from gistmill_shared.store.database import OUTAGE

LEASE_SECONDS = 3

_AN_HOUR_BACK = (
    "UPDATE jobs SET run_at = run_at + 3600, lease_until = lease_until + 3600 "
    "WHERE finished_at IS NULL",
    "UPDATE webhooks SET run_at = run_at + 3600",
)


def faults_of(stack: Stack, chance: random.Random) -> dict[str, Callable[[], None]]:
    def kill_one(process: Process, word: str) -> None:
        members = process.members(word)
        send_signal(chance.sample(members, min(len(members), 1)), signal.SIGKILL)

    def freeze(process: Process) -> None:
        with process.frozen():
            time.sleep(LEASE_SECONDS + 2)

    def kill_and_pause(process: Process) -> None:
        process.kill()
        time.sleep(chance.uniform(0, LEASE_SECONDS + 1))

    def set_the_clock_back() -> None:
        """As the database would then see it: every deadline is an hour further off."""
        for statement in _AN_HOUR_BACK:
            # It may lose a deadlock with a worker.
            with suppress(*OUTAGE), stack.database.write() as connection:
                connection.exec_driver_sql(statement)
        worker.kill()

    def take_the_volume_away() -> None:
        files = stack.data_dir / "files"
        elsewhere = files.rename(stack.folder / "elsewhere")
        time.sleep(LEASE_SECONDS + 1)
        elsewhere.rename(files)

    def back_up() -> None:
        with TemporaryDirectory() as folder:
            stack.command("backup", f"{folder}/backup")

    worker = stack.processes["api" if stack.mode == "embedded" else "quick-worker"]
    faults: dict[str, Callable[[], None]] = {
        "kill an engine": partial(kill_one, worker, ENGINE),
        "kill the workers": worker.kill,
        "stop the workers": worker.stop,
        "freeze the workers": partial(freeze, worker),
        "set the clock back, and kill the workers": set_the_clock_back,
        "take the storage volume away": take_the_volume_away,
        "back up": back_up,
    }
    if stack.mode == "cluster":
        redis, postgres = stack.processes["redis"], stack.processes["postgres"]
        faults |= {
            "kill the API": stack.processes["api"].kill,
            "kill Redis": partial(kill_and_pause, redis),
            "freeze Redis": partial(freeze, redis),
            "kill PostgreSQL": partial(kill_and_pause, postgres),
            "restart PostgreSQL": postgres.stop,
        }
    return faults
