"""A worker's side of the store: claim a job, hold its lease, and write only while holding it."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, bindparam, exists, func, literal_column, select, update

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Queue, Stage
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.endings import end_jobs, ending
from gistmill_shared.store.tables import jobs, sources, webhooks

MAX_CRASHES = 3

# Spelt out, since a planner uses a partial index only when it can see the value.
_QUEUED = jobs.c.status == literal_column("'queued'")
_RUNNING = jobs.c.status == literal_column("'running'")
_DUE = _QUEUED & (jobs.c.queue == bindparam("from_queue")) & (jobs.c.run_at <= Now())
_HELD = (jobs.c.id == bindparam("job_id")) & (jobs.c.claim == bindparam("held")) & _RUNNING

_NEXT = select(jobs.c.id).where(_DUE).order_by(jobs.c.run_at).limit(1)
_CLAIM = (
    update(jobs)
    .where(jobs.c.id == _NEXT.with_for_update(skip_locked=True).correlate(None).scalar_subquery())
    .values(
        status="running",
        claim=jobs.c.claim + 1,
        attempts=jobs.c.attempts + 1,
        lease_until=Now() + bindparam("seconds"),
        started_at=func.coalesce(jobs.c.started_at, Now()),
    )
    .returning(jobs.c.id, jobs.c.claim, jobs.c.attempts, jobs.c.options, jobs.c.password)
)
_SOURCES = select(sources).where(sources.c.job_id == bindparam("id")).order_by(sources.c.position)
_RENEW = update(jobs).where(_HELD).values(lease_until=Now() + bindparam("seconds"))
_END = ending(_HELD)
_REQUEUE = update(jobs).values(status="queued", stage=None, lease_until=None)


@dataclass(frozen=True)
class Lease:
    """A claimed job. Each method returns False, and writes nothing, once the lease is lost."""

    database: Database
    seconds: float
    queue: Queue
    job_id: str
    claim: int
    attempts: int
    options: str
    password: str | None
    sources: list[Row[*tuple[Any, ...]]]

    @property
    def _held(self) -> dict[str, object]:
        return {"job_id": self.job_id, "held": self.claim}

    def renew(self, stage: Stage | None, progress: float) -> bool:
        values = {"seconds": self.seconds, "stage": stage, "progress": progress}
        with self.database.write() as connection:
            return bool(connection.execute(_RENEW, self._held | values).rowcount)

    def save_source(self, position: int, **values: object) -> bool:
        source = update(sources).filter_by(job_id=self.job_id, position=position).values(values)
        with self.database.write() as connection:
            held = connection.execute(_RENEW, self._held | {"seconds": self.seconds}).rowcount
            return bool(held and connection.execute(source).rowcount)

    def succeed(self, result: str, reel: str | None) -> bool:
        values = {"status": "succeeded", "progress": 1.0, "result": result, "reel": reel}
        return end_jobs(self.database, _END, **self._held, **values)

    def fail(self, error: GistmillError) -> bool:
        return end_jobs(self.database, _END, **self._held, **_failure(error))

    def hand_back(self, queue: Queue) -> bool:
        """Requeue the job at no cost to it: the attempt is not counted."""
        return self._requeue(queue, attempts=jobs.c.attempts - 1)

    def postpone(self, seconds: float) -> bool:
        return self._requeue(self.queue, run_at=Now() + seconds)

    def crash(self, cause: str) -> bool:
        """Requeue the job, or fail it if it has crashed too often."""
        last = _END.where(jobs.c.crashes + 1 >= MAX_CRASHES)
        return end_jobs(self.database, last, **self._held, **_crashed(cause)) or self._requeue(
            self.queue, crashes=jobs.c.crashes + 1
        )

    def _requeue(self, queue: Queue, **values: object) -> bool:
        requeue = _REQUEUE.where(_HELD).values(queue=queue, **values)
        with self.database.write() as connection:
            held = bool(connection.execute(requeue, self._held).rowcount)
        self.database.wake(queue)
        return held


def _failure(error: GistmillError) -> dict[str, object]:
    return {"status": "failed", "error_code": error.code, "error_message": error.message}


def _crashed(cause: str) -> dict[str, object]:
    message = f"The job was started {MAX_CRASHES} times and {cause}. The worker's log has more."
    return _failure(GistmillError("crashed", message))


def claim(database: Database, queue: Queue, seconds: float) -> Lease | None:
    with database.write() as connection:
        job = connection.execute(_CLAIM, {"from_queue": queue, "seconds": seconds}).first()
        if job is None:
            return None
        rows = list(connection.execute(_SOURCES, {"id": job.id}))
    return Lease(
        database, seconds, queue, job.id, job.claim, job.attempts, job.options, job.password, rows
    )


def reap(database: Database, *, unexpired_too: bool = False) -> None:
    """Take back the jobs whose workers have stopped renewing their leases."""
    lost = _RUNNING if unexpired_too else _RUNNING & (jobs.c.lease_until < Now())
    with database.read() as connection:
        if not connection.scalar(select(exists().where(lost))):
            return
    spent = jobs.c.crashes + 1 >= MAX_CRASHES
    end_jobs(database, ending(lost, spent), **_crashed("its worker died each time"))
    with database.write() as connection:
        connection.execute(_REQUEUE.where(lost, ~spent).values(crashes=jobs.c.crashes + 1))


def has_work(database: Database, queue: Queue) -> bool:
    due = webhooks.c.run_at <= Now() if queue == "webhooks" else _DUE
    with database.read() as connection:
        return bool(connection.scalar(select(exists().where(due)), {"from_queue": queue}))
