"""A worker's side of the store: claim a job, hold its lease, and write only while holding it."""

import json
import logging
import secrets
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Row,
    Select,
    Update,
    bindparam,
    func,
    insert,
    literal_column,
    select,
    update,
)

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Queue, Stage
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.documents import add_derived, delete_unused, document_id, get_derived
from gistmill_shared.store.endings import end_jobs, ending
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.quotas import charge
from gistmill_shared.store.submitting import job_name
from gistmill_shared.store.tables import documents, jobs, sources, webhooks

log = logging.getLogger(__name__)

MAX_CRASHES = 3
_UNATTENDED_SECONDS = 15

# Spelt out, since a planner uses a partial index only when it can see the value.
_QUEUED = jobs.c.status == literal_column("'queued'")
_RUNNING = jobs.c.status == literal_column("'running'")
_HELD = (jobs.c.id == bindparam("job_id")) & (jobs.c.claim == bindparam("held")) & _RUNNING


def _first_due(*conditions: ColumnElement[bool]) -> Select[Any]:
    """One seek in the `jobs_queued` index, however many jobs wait and however many have ended."""
    due = (_QUEUED, jobs.c.queue == bindparam("from_queue"), jobs.c.run_at <= Now())
    first = select(jobs.c.id).where(*due, *conditions).order_by(jobs.c.account, jobs.c.run_at)
    return first.limit(literal_column("1")).correlate(None)


# The oldest job of the next account in the alphabet that has one, starting again after the last.
_NEXT_IN_TURN = func.coalesce(
    *(
        first.with_for_update(skip_locked=True).scalar_subquery()
        for first in (_first_due(jobs.c.account > bindparam("after")), _first_due())
    )
)
_CLAIM = (
    update(jobs)
    .where(jobs.c.id == _NEXT_IN_TURN)
    .values(
        status="running",
        claim=bindparam("drawn"),
        attempts=jobs.c.attempts + 1,
        lease_until=Now() + bindparam("seconds"),
        started_at=func.coalesce(jobs.c.started_at, Now()),
    )
)
_CLAIMED = ("id", "account", "claim", "attempts", "progress", "options", "password", "webhook_url")


def _with_sources(job: FromClause) -> Select[*tuple[Any, ...]]:
    """A row for each of the job's sources, which also says whether another job is due."""
    next_job = _first_due(jobs.c.id != job.c.id).correlate(job).scalar_subquery()
    return (
        select(
            *job.c[_CLAIMED], sources, *documents.c["text", "content"], next_job.label("next_job")
        )
        .join_from(job, sources, sources.c.job_id == job.c.id)
        .outerjoin(documents, documents.c.id == sources.c.document_id)
    )


# PostgreSQL claims and reads in one statement, which saves a round trip. SQLite takes two.
_CLAIM_AND_READ = _with_sources(_CLAIM.returning(*jobs.c[_CLAIMED]).cte("claimed"))
_CLAIM_ALONE = _CLAIM.returning(jobs.c.id)
_READ = _with_sources(select(jobs).filter_by(id=bindparam("job_id")).subquery())
_RENEW = update(jobs).where(_HELD).values(lease_until=Now() + bindparam("seconds"))
_MADE = jobs.c.made_bytes + bindparam("size")
# Not twice, if the answer to a first try was lost.
_SAVE_REEL = (
    update(jobs)
    .where(_HELD, jobs.c.reel.is_distinct_from(bindparam("blob")))
    .values(made_bytes=_MADE, reel=bindparam("blob"))
)
_SAVE = update(sources).filter_by(job_id=bindparam("id"), position=bindparam("at"))
_END = ending(_HELD)
_SUCCEED = _END.values(made_bytes=_MADE)
_REQUEUE = update(jobs).values(status="queued", stage=None, lease_until=None)
_SPENT = jobs.c.crashes + 1 >= MAX_CRASHES
_LOST = select(jobs.c.id).where(_RUNNING).order_by(jobs.c.lease_until)
_EXPIRED = _LOST.where(jobs.c.lease_until < Now())
_DUE_JOB = _first_due()
_DUE_WEBHOOK = (
    select(webhooks.c.job_id).where(webhooks.c.run_at <= Now()).order_by(webhooks.c.run_at).limit(1)
)


@dataclass(frozen=True)
class Lease:
    """A claimed job. Each method returns False, and writes nothing, once the lease is lost."""

    database: Database
    seconds: float
    queue: Queue
    sources: list[Row[*tuple[Any, ...]]]

    @property
    def job(self) -> Row[*tuple[Any, ...]]:
        """Each source's row has the job's columns too."""
        return self.sources[0]

    @property
    def more_are_due(self) -> bool:
        return self.job.next_job is not None

    @property
    def _held(self) -> dict[str, Any]:
        return {"job_id": self.job.id, "held": self.job.claim}

    def renew(self, stage: Stage | None, progress: float) -> bool:
        values = {"seconds": self.seconds, "stage": stage, "progress": progress}
        with self.database.write_once(durable=False) as connection:
            return bool(connection.execute(_RENEW, self._held | values).rowcount)

    def save_checkpoint(self, position: int, checkpoint: str) -> bool:
        with self.database.write() as connection:
            return self._hold(connection) and self._save(
                connection, _SAVE, position, checkpoint=checkpoint
            )

    def save_document(
        self, position: int, content: str, title: str | None, read_with: dict[str, Any]
    ) -> bool:
        """The first source's title names the job, unless it has been given a name."""
        new, size = document_id(self.job.id, position), len(content.encode())
        row = {"id": new, "size": size, "content": content, "read_with": json.dumps(read_with)}
        with self.database.write() as connection:
            if not self._hold(connection):
                return False
            if title and title.strip() and position == 0 and not self.sources[0].title:
                first, count = self.sources[0].name, len(self.sources)
                unnamed = update(jobs).filter_by(id=self.job.id, name=job_name(first, count))
                connection.execute(unnamed.values(name=job_name(title, count)))
            # Not twice, if the answer to a first try was lost.
            if (outdated := self._document_id(connection, position)) != new:
                connection.execute(insert(documents), row)
                self._save(
                    connection, _SAVE, position, document_id=new, is_outdated=False, checkpoint=None
                )
                freed = delete_unused(connection, [outdated] if outdated else [])
                charge(connection, self.job.account, size - freed)
        return True

    def save_derived(self, position: int, name: str, data: bytes) -> bool:
        with self.database.write() as connection:
            document = self._hold(connection) and self._document_id(connection, position)
            if document:
                charge(connection, self.job.account, add_derived(connection, document, name, data))
        return bool(document)

    def derived(self, position: int, name: str) -> bytes | None:
        return get_derived(self.database, self.job.id, position, name)

    def save_recording(self, position: int, blob: str, size: int) -> bool:
        with self.database.write() as connection:
            once = _SAVE.filter_by(blob=None)
            saved = self._hold(connection) and self._save(
                connection, once, position, blob=blob, size=size
            )
            if saved:
                charge(connection, self.job.account, size)
        return saved

    def save_reel(self, blob: str, size: int) -> bool:
        with self.database.write_once() as connection:
            values = self._held | {"blob": blob, "size": size}
            return bool(connection.execute(_SAVE_REEL, values).rowcount)

    def succeed(self, result: str) -> bool:
        size = len(result.encode())
        return self._end(_SUCCEED, status="succeeded", progress=1.0, result=result, size=size)

    def fail(self, error: GistmillError) -> bool:
        return self._end(_END, **_failure(error))

    def hand_back(self, queue: Queue) -> bool:
        """Requeue the job at no cost to it: the attempt is not counted."""
        return self._requeue(queue, attempts=jobs.c.attempts - 1)

    def postpone(self, seconds: float) -> bool:
        return self._requeue(self.queue, run_at=Now() + seconds)

    def crash(self, cause: str) -> bool:
        """Requeue the job, or fail it if it has crashed too often."""
        failed = self._end(_END.where(_SPENT), **_crashed(cause))
        return failed or self._requeue(self.queue, crashes=jobs.c.crashes + 1)

    def _hold(self, connection: Connection) -> bool:
        """Lock the account's row, and then the job's, until the commit."""
        charge(connection, self.job.account, 0)
        return bool(connection.execute(_RENEW, self._held | {"seconds": self.seconds}).rowcount)

    def _save(self, connection: Connection, save: Update, position: int, **source: object) -> bool:
        return bool(connection.execute(save, source | {"id": self.job.id, "at": position}).rowcount)

    def _document_id(self, connection: Connection, position: int) -> str | None:
        found = select(sources.c.document_id).filter_by(job_id=self.job.id, position=position)
        document: str | None = connection.scalar(found)
        return document

    def _end(self, statement: Update, **values: Any) -> bool:
        return end_jobs(
            self.database,
            statement,
            may_have_webhooks=self.job.webhook_url is not None,
            may_have_passwords=self.job.password is not None,
            **self._held,
            **values,
        )

    def _requeue(self, queue: Queue, **values: object) -> bool:
        requeue = _REQUEUE.where(_HELD).values(queue=queue, **values)
        with self.database.write_once() as connection:
            held = bool(connection.execute(requeue, self._held).rowcount)
        work_queued.send(queue)
        return held


def _failure(error: GistmillError) -> dict[str, Any]:
    return {"status": "failed", "error_code": error.code, "error_message": error.message}


def _crashed(cause: str) -> dict[str, Any]:
    message = f"The job crashed {MAX_CRASHES} times. The last time, {cause}. The log has more."
    return _failure(GistmillError("crashed", message))


def claim(database: Database, queue: Queue, seconds: float, after: str = "") -> Lease | None:
    """Accounts take turns: `after` is the account of the caller's last job."""
    # A power cut that undoes a claim only leaves the job queued, so it need not wait for the
    # disk. That is also why the claim is random: a counter could give out one number twice.
    drawn = secrets.randbits(31)
    values = {"from_queue": queue, "after": after, "seconds": seconds, "drawn": drawn}
    with database.write_once(durable=False) as connection:
        if database.is_postgresql:
            rows = list(connection.execute(_CLAIM_AND_READ, values))
        elif claimed := connection.scalars(_CLAIM_ALONE, values).all():
            rows = list(connection.execute(_READ, values | {"job_id": claimed[0]}))
        else:
            return None
    rows.sort(key=attrgetter("position"))
    return Lease(database, seconds, queue, rows) if rows else None


def reap(database: Database, *, unexpired_too: bool = False) -> None:
    """Take back the jobs whose workers have stopped renewing their leases."""
    found = _LOST if unexpired_too else _EXPIRED
    with database.read() as connection:
        if connection.execute(found).first() is None:
            return
    # A row that a frozen worker has locked must not hold up the others.
    lost = jobs.c.id.in_(found.with_for_update(skip_locked=True).correlate(None))
    end_jobs(database, ending(lost, _SPENT), may_have_passwords=True, **_crashed("its worker died"))
    requeue = _REQUEUE.where(lost, ~_SPENT).values(crashes=jobs.c.crashes + 1)
    with database.write_once() as connection:
        ids = connection.scalars(requeue.returning(jobs.c.id)).all()
    for job_id in ids:
        log.warning("A worker was lost; its job will be run again", extra={"job": job_id})


def claims(database: Database) -> list[tuple[str, int]]:
    """The id and claim of every running job."""
    with database.read() as connection:
        return [(job.id, job.claim) for job in connection.execute(_LOST.add_columns(jobs.c.claim))]


def has_work(database: Database, queue: Queue) -> bool:
    due = _DUE_WEBHOOK if queue == "webhooks" else _DUE_JOB
    with database.read() as connection:
        return connection.scalar(due, {"from_queue": queue}) is not None


def is_unattended(database: Database, queue: Queue) -> bool:
    """Whether a job has long been due while nothing on its queue runs."""
    overdue = _first_due(jobs.c.run_at < Now() - _UNATTENDED_SECONDS)
    running = _LOST.where(jobs.c.queue == queue).limit(1)
    with database.read() as connection:
        return not connection.scalar(running) and bool(
            connection.scalar(overdue, {"from_queue": queue})
        )
