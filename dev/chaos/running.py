"""One run, and the count of what went wrong in it."""

import json
import random
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import httpx2

from dev.chaos.faults import LEASE_SECONDS, faults_of
from dev.chaos.workload import Site, request_of
from dev.processes import wait_until
from dev.stack import Mode, Stack
from dev.stand_ins import stand_in
from gistmill_shared.store import tables

# How long nothing may happen before what is left counts as stuck or undelivered.
PATIENCE_SECONDS = 120

# The database itself notes every write that ends a job, or that changes one which has ended.
_CHANGED = "new.finished_at IS NOT NULL OR old.finished_at IS NOT NULL"
_NOTE = "INSERT INTO endings VALUES (new.id);"
# The search index takes a job in after its end, and notes that in two columns of its own.
_INDEXING = ("needs_indexing", "search_entry")
_COLUMNS = ", ".join(own.name for own in tables.jobs.c if own.name not in _INDEXING)
_TRIGGER = f"CREATE TRIGGER noting AFTER UPDATE OF {_COLUMNS} ON jobs"
_TRIGGER += f" FOR EACH ROW WHEN ({_CHANGED})"
_ENDED_TWICE = "SELECT job_id FROM endings GROUP BY job_id HAVING count(*) > 1"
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
    wrongly_failed: int
    # These show that the faults struck.
    run_again: int
    killed_three_times: int
    delivered_again: int

    @property
    def passed(self) -> bool:
        wrong = self.lost, self.stuck, self.twice_finished, self.undelivered, self.wrongly_failed
        return not any(wrong)


def _shuffled_forever(names: list[str], chance: random.Random) -> Iterator[str]:
    while True:
        yield from chance.sample(names, len(names))


def _submit(stack: Stack, site: str, number: int) -> str:
    """Send it until it is accepted, as a careful client would."""
    body = request_of(number, site)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(httpx2.TransportError):
            answer = stack.http.post("/v1/jobs", headers={"Idempotency-Key": str(number)}, **body)
            if answer.status_code != 503:
                return str(answer.raise_for_status().json()["id"])
        time.sleep(0.3)
    raise TimeoutError("The service took no job for too long")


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
    voices = stand_in("GISTMILL_SPEAKER_MODEL")
    with (
        Site(jobs) as receiver,
        Stack(mode, llm_url=f"{receiver.url}/v1", speaker_model=voices, **settings) as stack,
    ):
        with stack.database.write() as connection:
            for statement in ("CREATE TABLE endings (job_id TEXT)", *_AUDIT[mode]):
                connection.exec_driver_sql(statement)

        def ended() -> int:
            return int(_rows(stack, "SELECT count(*) FROM endings")[0][0])

        choices = faults_of(stack, chance)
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


def _report(stack: Stack, receiver: Site, ids: list[str], faults: int) -> Report:
    answers = [stack.http.get(f"/v1/jobs/{job_id}") for job_id in ids]
    found = [answer.raise_for_status().json() for answer in answers if answer.status_code != 404]
    reported = defaultdict(list)
    for request in [own for own in list(receiver.received) if own.path.startswith("/hook")]:
        job = json.loads(request.body)["data"]
        reported[job["id"]].append(job)
    twice = {row[0] for row in _rows(stack, _ENDED_TWICE)}
    twice |= {job["id"] for job in found if any(told != job for told in reported[job["id"]])}
    # A request that was sent again and made a second job was finished twice as well.
    twice |= {row[0] for row in _rows(stack, "SELECT id FROM jobs")} - set(ids)
    failures = [job["error"]["message"] for job in found if job["status"] == "failed"]
    for message in set(failures):
        print(f"{stack.mode}: {message}", file=sys.stderr)
    killed = sum(message.startswith("The job crashed") for message in failures)
    return Report(
        jobs=len(ids),
        faults=faults,
        lost=len(ids) - len(found),
        stuck=sum(job["finished_at"] is None for job in found),
        twice_finished=len(twice),
        undelivered=sum(number not in receiver.taken for number in range(len(ids))),
        wrongly_failed=len(failures) - killed,
        run_again=sum(job["attempts"] > 1 for job in found),
        killed_three_times=killed,
        delivered_again=sum(count > 1 for count in receiver.taken.values()),
    )
