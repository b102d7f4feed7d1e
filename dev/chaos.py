"""`make chaos`: jobs with webhooks, under seeded random kills and restarts.

It fails unless none is lost, stuck, finished twice or undelivered.
"""

import argparse
import json
import random
import signal
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler
from typing import Any, NamedTuple

import httpx2

from dev.loopback import LoopbackServer, Reply
from dev.processes import Process, send_signal, wait_until
from dev.stack import ENGINE, MODES, Mode, Stack
from dev.tables import print_table
from gistmill_shared.store.database import OUTAGE

LEASE_SECONDS = 3
# How long nothing may happen before what is left counts as stuck or undelivered.
PATIENCE_SECONDS = 120

_WORDS = ("river", "dam", "town", "farm", "power", "price", "council", "salmon", "valley", "loan")
# The database itself notes every write that ends a job, or that changes one which has ended.
_CHANGED = "new.finished_at IS NOT NULL OR old.finished_at IS NOT NULL"
_NOTE = "INSERT INTO endings VALUES (new.id);"
_TRIGGER = f"CREATE TRIGGER noting AFTER UPDATE ON jobs FOR EACH ROW WHEN ({_CHANGED})"
_ENDED_TWICE = "SELECT job_id FROM endings GROUP BY job_id HAVING count(*) > 1"
_AN_HOUR_BACK = (
    "UPDATE jobs SET run_at = run_at + 3600, lease_until = lease_until + 3600 "
    "WHERE finished_at IS NULL",
    "UPDATE webhooks SET run_at = run_at + 3600",
)
_AUDIT: dict[Mode, list[str]] = {
    "embedded": [f"{_TRIGGER} BEGIN {_NOTE} END"],
    "cluster": [
        f"CREATE FUNCTION note() RETURNS trigger AS 'BEGIN {_NOTE} RETURN new; END' "
        "LANGUAGE plpgsql",
        f"{_TRIGGER} EXECUTE FUNCTION note()",
    ],
}


class Report(NamedTuple):
    jobs: int
    faults: int
    lost: int
    stuck: int
    twice_finished: int
    undelivered: int
    # These show that the faults struck. A job fails if it is itself killed three times.
    run_again: int
    failed: int
    delivered_again: int

    @property
    def passed(self) -> bool:
        return not (self.lost or self.stuck or self.twice_finished or self.undelivered)


def _faults(stack: Stack, chance: random.Random) -> dict[str, Callable[[], None]]:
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

    worker = stack.processes["api" if stack.mode == "embedded" else "quick-worker"]
    faults: dict[str, Callable[[], None]] = {
        "kill an engine": partial(kill_one, worker, ENGINE),
        "kill the workers": worker.kill,
        "stop the workers": worker.stop,
        "freeze the workers": partial(freeze, worker),
        "set the clock back, and kill the workers": set_the_clock_back,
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


def _shuffled_forever(names: list[str], chance: random.Random) -> Iterator[str]:
    while True:
        yield from chance.sample(names, len(names))


def _text(number: int) -> str:
    chance = random.Random(number)
    return " ".join(" ".join(chance.choices(_WORDS, k=12)).capitalize() + "." for _ in range(40))


def _submit(stack: Stack, site: str, number: int) -> str:
    """Send it until it is accepted, as a careful client would. Some are uploads or links."""
    text = _text(number)
    fields = {"webhook_url": f"{site}/hook?{number}", "language": "en"}
    body: dict[str, Any] = {"json": {"text": text, **fields}}
    if number % 10 == 0:
        body = {"files": {"file": ("notes.txt", text.encode())}, "data": fields}
    elif number % 10 == 5:
        body = {"json": {"url": f"{site}/page?{number}", **fields}}
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            answer = stack.http.post("/v1/jobs", headers={"Idempotency-Key": str(number)}, **body)
            if answer.status_code != 503:
                return str(answer.raise_for_status().json()["id"])
        time.sleep(0.3)
    raise TimeoutError("The service took no job for too long")


class _Receiver(LoopbackServer):
    """It refuses the first webhook of every twentieth job, and is slow to serve a page."""

    def __init__(self, jobs: int) -> None:
        super().__init__()
        self.taken: Counter[int] = Counter()
        self._to_refuse = set(range(0, jobs, 20))
        self.routes = {f"/hook?{number}": partial(self._take, number) for number in range(jobs)}
        self.routes |= {f"/page?{number}": partial(self._page, number) for number in range(jobs)}

    def _page(self, number: int, _: BaseHTTPRequestHandler) -> Reply:
        time.sleep(0.2)
        return Reply(_text(number).encode())

    def _take(self, number: int, _: BaseHTTPRequestHandler) -> Reply:
        if number in self._to_refuse:
            self._to_refuse.discard(number)
            return Reply(status=503)
        self.taken[number] += 1
        return Reply(status=204)


def _rows(stack: Stack, query: str) -> list[Any]:
    with stack.database.read() as connection:
        return list(connection.exec_driver_sql(query))


def _wait_while_rising(count: Callable[[], int], goal: float) -> None:
    def rise_from(reached: int) -> None:
        wait_until(lambda: count() > reached, PATIENCE_SECONDS)

    with suppress(TimeoutError):
        while (reached := count()) < goal:
            rise_from(reached)
            time.sleep(0.02)


def run(mode: Mode, jobs: int, faults: int, seed: int) -> Report:
    chance = random.Random(seed)
    settings = {"lease_seconds": LEASE_SECONDS, "webhook_timeout_seconds": 3, "quick_workers": 2}
    with _Receiver(jobs) as receiver, Stack(mode, **settings) as stack:
        with stack.database.write() as connection:
            for statement in ("CREATE TABLE endings (job_id TEXT)", *_AUDIT[mode]):
                connection.exec_driver_sql(statement)

        def ended() -> int:
            return int(_rows(stack, "SELECT count(*) FROM endings")[0][0])

        choices = _faults(stack, chance)
        names = _shuffled_forever(list(choices), chance)
        submit = partial(_submit, stack, receiver.url)
        accepted: list[Future[str]] = []
        with ThreadPoolExecutor(8) as clients:
            # Each fault strikes part of the way through a burst of jobs.
            for burst in range(faults):
                numbers = range(len(accepted), jobs * (burst + 1) // faults)
                accepted += [clients.submit(submit, number) for number in numbers]
                _wait_while_rising(ended, numbers.start + len(numbers) * chance.uniform(0.1, 0.6))
                print(f"{mode}: {ended()} ended; {(name := next(names))}", file=sys.stderr)
                choices[name]()
                stack.revive()
        _wait_while_rising(lambda: ended() + len(receiver.taken), 2 * jobs)
        return _report(stack, receiver, [job.result() for job in accepted], faults)


def _report(stack: Stack, receiver: _Receiver, ids: list[str], faults: int) -> Report:
    answers = [stack.http.get(f"/v1/jobs/{job_id}") for job_id in ids]
    found = [answer.raise_for_status().json() for answer in answers if answer.status_code != 404]
    reported = defaultdict(list)
    for request in [own for own in list(receiver.received) if own.body]:
        job = json.loads(request.body)["data"]
        reported[job["id"]].append(job)
    twice = {row[0] for row in _rows(stack, _ENDED_TWICE)}
    twice |= {job["id"] for job in found if any(told != job for told in reported[job["id"]])}
    # A request that was sent again and made a second job was finished twice as well.
    twice |= {row[0] for row in _rows(stack, "SELECT id FROM jobs")} - set(ids)
    return Report(
        jobs=len(ids),
        faults=faults,
        lost=len(ids) - len(found),
        stuck=sum(job["finished_at"] is None for job in found),
        twice_finished=len(twice),
        undelivered=sum(number not in receiver.taken for number in range(len(ids))),
        run_again=sum(job["attempts"] > 1 for job in found),
        failed=sum(job["status"] == "failed" for job in found),
        delivered_again=sum(count > 1 for count in receiver.taken.values()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=MODES, action="append")
    parser.add_argument("--jobs", type=int, default=5000)
    parser.add_argument("--faults", type=int, default=20)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    reports = {m: run(m, asked.jobs, asked.faults, asked.seed) for m in asked.mode or MODES}
    print_table(
        ["", *reports],
        (
            [name.replace("_", " ").capitalize(), *(f"{count:,}" for count in counts)]
            for name, *counts in zip(Report._fields, *reports.values(), strict=True)
        ),
    )
    sys.exit(not all(report.passed for report in reports.values()))


if __name__ == "__main__":
    main()
