"""A worker's lease on a job, without which it writes nothing."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from sqlalchemy import (
    Connection,
    Row,
    Update,
    bindparam,
    insert,
    select,
    update,
)

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Queue, Stage
from gistmill_shared.store.claiming import claim_rows, read_rows
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.deleting import release_files
from gistmill_shared.store.documents import add_derived, delete_unused, document_id, get_derived
from gistmill_shared.store.endings import end_jobs, ending
from gistmill_shared.store.events import slow_job_queued, work_queued
from gistmill_shared.store.file_removal import note_unused
from gistmill_shared.store.queues import RUNNING
from gistmill_shared.store.quotas import charge
from gistmill_shared.store.submitting import job_name
from gistmill_shared.store.tables import documents, jobs, sources

log = logging.getLogger(__name__)

MAX_CRASHES = 3

_HELD = (jobs.c.id == bindparam("job_id")) & (jobs.c.claim == bindparam("held")) & RUNNING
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
_REQUEUE = update(jobs).values(status="queued", stage=None, lease_until=None, delay=0)
_SPENT = jobs.c.crashes + 1 >= MAX_CRASHES
_LOST = select(jobs.c.id).where(RUNNING).order_by(jobs.c.lease_until)
_EXPIRED = _LOST.where(jobs.c.lease_until < Now())


class Standing(NamedTuple):
    """What a running job shows. `partial` is JSON."""

    stage: Stage | None
    progress: float
    partial: str | None = None


@dataclass(frozen=True)
class Lease:
    """A claimed job. Each method returns False, and writes nothing, once the lease is lost."""

    database: Database
    seconds: float
    queue: Queue
    id: str
    claim: int
    account: str
    attempts: int
    has_webhook: bool
    has_password: bool
    # Each row has the job's columns too. A job that waits lets go of them, for they hold its text.
    sources: Sequence[Row[*tuple[Any, ...]]]

    @classmethod
    def of(
        cls, database: Database, seconds: float, queue: Queue, rows: Sequence[Row[*tuple[Any, ...]]]
    ) -> Self:
        job = rows[0]
        held = (job.id, job.claim, job.account, job.attempts)
        has = (job.webhook_url is not None, job.password is not None)
        return cls(database, seconds, queue, *held, *has, rows)

    @property
    def job(self) -> Row[*tuple[Any, ...]]:
        return self.sources[0]

    @property
    def more_are_due(self) -> bool:
        return self.job.next_job is not None

    @property
    def _held(self) -> dict[str, Any]:
        return {"job_id": self.id, "held": self.claim}

    def read_again(self) -> Self | None:
        """With its sources as they are now. None if it has been deleted."""
        with self.database.read() as connection:
            rows = read_rows(connection, self.queue, self.id)
        return replace(self, sources=rows) if rows else None

    def renewal(self, standing: Standing) -> dict[str, Any]:
        return self._held | {"seconds": self.seconds} | standing._asdict()

    def renew(self, standing: Standing) -> bool:
        with self.database.write_once(durable=False) as connection:
            return bool(connection.execute(_RENEW, self.renewal(standing)).rowcount)

    def save_checkpoint(self, position: int, checkpoint: str) -> bool:
        with self.database.write() as connection:
            return self._hold(connection) and self._save(
                connection, _SAVE, position, checkpoint=checkpoint
            )

    def save_document(
        self,
        position: int,
        content: str,
        title: str | None,
        read_with: dict[str, Any],
        *,
        speaker_names: dict[str, str] | None = None,
        drops_file: bool = False,
    ) -> bool:
        """The first source's title names the job, unless it has been given a name."""
        new, size = document_id(self.id, position, "read"), len(content.encode())
        row = {"id": new, "size": size, "content": content, "read_with": json.dumps(read_with)}
        with self.database.write() as connection:
            if not self._hold(connection):
                return False
            if title and title.strip() and position == 0 and not self.sources[0].title:
                first, count = self.sources[0].text or self.sources[0].name, len(self.sources)
                unnamed = update(jobs).filter_by(id=self.id, name=job_name(first, count))
                connection.execute(unnamed.values(name=job_name(title, count)))
            # Not twice, if the answer to a first try was lost.
            if (outdated := self._document_id(connection, position)) != new:
                connection.execute(insert(documents), row)
                names = json.dumps(speaker_names) if speaker_names else None
                read = {"document_id": new, "is_outdated": False, "checkpoint": None}
                self._save(connection, _SAVE, position, speaker_names=names, **read)
                freed = delete_unused(connection, [outdated] if outdated else [])
                charge(connection, self.account, size - freed)
            if drops_file:
                self._replace_file(connection, position, blob=None, size=0, link=None)
        return True

    def save_derived(self, position: int, name: str, data: bytes) -> bool:
        with self.database.write() as connection:
            document = self._hold(connection) and self._document_id(connection, position)
            if document:
                charge(connection, self.account, add_derived(connection, document, name, data))
        return bool(document)

    def derived(self, position: int, name: str) -> bytes | None:
        return get_derived(self.database, self.id, position, name)

    def save_download(self, position: int, link: str, blob: str, size: int) -> bool:
        """It takes the place of any earlier one."""
        with self.database.write() as connection:
            if held := self._hold(connection):
                self._replace_file(connection, position, blob=blob, size=size, link=link)
        return held

    def save_reel(self, blob: str, size: int) -> bool:
        with self.database.write_once() as connection:
            values = self._held | {"blob": blob, "size": size}
            return bool(connection.execute(_SAVE_REEL, values).rowcount)

    def succeed(self, result: str) -> bool:
        size = len(result.encode())
        return self._end(_SUCCEED, status="succeeded", progress=1.0, result=result, size=size)

    def fail(self, error: GistmillError) -> bool:
        return self._end(_END, **_failure(error))

    def hand_back(self, queue: Queue, **values: object) -> bool:
        """Requeue the job at no cost to it: the attempt is not counted."""
        return self._requeue(queue, attempts=jobs.c.attempts - 1, **values)

    def give_way(self) -> bool:
        """Hand the job back, behind those of its account that are waiting."""
        return self.hand_back(self.queue, run_at=Now())

    def postpone(self, seconds: float) -> bool:
        return self._requeue(self.queue, run_at=Now() + seconds, delay=seconds)

    def crash(self, cause: str) -> bool:
        """Requeue the job, or fail it if it has crashed too often."""
        failed = self._end(_END.where(_SPENT), **_crashed(cause))
        return failed or self._requeue(self.queue, crashes=jobs.c.crashes + 1)

    def _hold(self, connection: Connection) -> bool:
        """Lock the account's row, and then the job's, until the commit."""
        charge(connection, self.account, 0)
        return bool(connection.execute(_RENEW, self._held | {"seconds": self.seconds}).rowcount)

    def _save(self, connection: Connection, save: Update, position: int, **source: object) -> bool:
        return bool(connection.execute(save, source | {"id": self.id, "at": position}).rowcount)

    def _replace_file(self, connection: Connection, position: int, **file: Any) -> None:
        earlier = select(*sources.c["blob", "size"]).filter_by(job_id=self.id, position=position)
        old = connection.execute(earlier).one()
        # Not twice, if the answer to a first try was lost.
        if old.blob != file["blob"]:
            self._save(connection, _SAVE, position, **file)
            charge(connection, self.account, file["size"])
            note_unused(self.database, connection, release_files(connection, self.account, [old]))

    def _document_id(self, connection: Connection, position: int) -> str | None:
        found = select(sources.c.document_id).filter_by(job_id=self.id, position=position)
        document: str | None = connection.scalar(found)
        return document

    def _end(self, statement: Update, **values: Any) -> bool:
        return end_jobs(
            self.database,
            statement,
            may_have_webhooks=self.has_webhook,
            may_have_passwords=self.has_password,
            **self._held,
            **values,
        )

    def _requeue(self, queue: Queue, **values: object) -> bool:
        requeue = _REQUEUE.where(_HELD).values(queue=queue, **values)
        with self.database.write_once() as connection:
            held = bool(connection.execute(requeue, self._held).rowcount)
        if held and queue == "slow" and "delay" not in values:
            slow_job_queued.send(self.id)
        work_queued.send(queue)
        return held


def _failure(error: GistmillError) -> dict[str, Any]:
    return {"status": "failed", "error_code": error.code, "error_message": error.message}


def _crashed(cause: str) -> dict[str, Any]:
    message = f"The job crashed {MAX_CRASHES} times. The last time, {cause}. The log has more."
    return _failure(GistmillError("crashed", message))


def claim(database: Database, queue: Queue, seconds: float, **wanted: str) -> Lease | None:
    """An account's oldest job that is due. `wanted` may name the `account`, or the job's `id`."""
    rows = claim_rows(database, queue, seconds, wanted)
    return Lease.of(database, seconds, queue, rows) if rows else None


def renew_all(database: Database, due: Sequence[tuple[Lease, Standing]]) -> None:
    """In one write. `claims` tells which of them are still held."""
    values = [lease.renewal(standing) for lease, standing in due]
    with database.write_once(durable=False) as connection:
        connection.execute(_RENEW, values)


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
