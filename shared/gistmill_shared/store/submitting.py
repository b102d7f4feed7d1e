"""Putting new jobs in the store."""

import json
import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import Connection, insert, select

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Job
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.idempotency import Idempotency
from gistmill_shared.store.jobs import SHOWN, StoredJob, get_job, get_jobs, no_such_job, stored_job
from gistmill_shared.store.quotas import admit, charge
from gistmill_shared.store.tables import jobs, sources

_NAME_LENGTH = 80
_STORED_OPTIONS = set(Options.model_fields) - {"password"}
_READING_OPTIONS = {"reader", "column", "speech_engine"}
_INSERT_JOB = (
    insert(jobs)
    .values(status="queued", queue="quick", run_at=Now(), created_at=Now())
    .returning(*SHOWN)
)
_INSERT_SOURCE = insert(sources)

_clock = threading.Lock()
_last_tick = 0


def _new_id() -> str:
    """Ids sort by age, even within a microsecond, so lists need no other order."""
    global _last_tick
    with _clock:
        _last_tick = tick = max(_last_tick + 1, time.time_ns() // 1000)
    return f"job_{tick:014x}{secrets.token_hex(8)}"


@dataclass(frozen=True)
class NewSource:
    """One of `text`, `url` and `blob`."""

    name: str
    size: int = 0
    title: str | None = None
    text: str | None = None
    url: str | None = None
    blob: str | None = None

    @property
    def label(self) -> str:
        return " ".join((self.title or self.text or self.name)[:1000].split())[:_NAME_LENGTH]


@dataclass(frozen=True)
class NewJob:
    """Either `sources`, or the id of the job whose sources it `reuses`."""

    options: JobOptions
    sources: Sequence[NewSource] = ()
    reuses: str | None = None
    id: str = field(default_factory=_new_id)


class _Copy(NamedTuple):
    name: str
    origin: str | None
    sources: list[dict[str, Any]]
    # Of what is copied rather than shared.
    size: int


def submit(
    database: Database,
    settings: Settings,
    account: str,
    new: Sequence[NewJob],
    idempotency: Idempotency | None = None,
) -> list[StoredJob]:
    """Store all the jobs or none. A request that is sent again gets its first jobs instead."""
    with database.write() as connection:
        if idempotency:
            charge(connection, account, 0)
            if ids := idempotency.recall(connection, account):
                return get_jobs(connection, ids)
        copies = [_reused(connection, account, job) if job.reuses else None for job in new]
        rows = [
            {"checkpoint": None, "document": None, **source, "job_id": job.id, "position": position}
            for job, copy in zip(new, copies, strict=True)
            for position, source in enumerate(copy.sources if copy else map(vars, job.sources))
        ]
        size = sum(source.size for job in new for source in job.sources)
        size += sum(copy.size for copy in copies if copy)
        admit(connection, settings, account, size, len(new))
        values = [_job_values(account, job, copy) for job, copy in zip(new, copies, strict=True)]
        inserted = connection.execute(_INSERT_JOB, values).all()
        connection.execute(_INSERT_SOURCE, rows)
        if idempotency:
            idempotency.remember(connection, account, [job.id for job in new])
    database.wake("quick")
    return sorted(map(stored_job, inserted), key=attrgetter("id"))


def retry_of(database: Database, account: str, job_id: str) -> NewJob:
    earlier = Job.model_validate_json(get_job(database, account, job_id).json)
    if earlier.status not in ("failed", "canceled"):
        raise GistmillError(
            "not_ready",
            f"Only a failed or canceled job can be retried, and this one is {earlier.status}.",
        )
    return NewJob(JobOptions(**earlier.options, metadata=earlier.metadata), reuses=job_id)


def _job_values(account: str, job: NewJob, copy: _Copy | None) -> dict[str, object]:
    return {
        "id": job.id,
        "account": account,
        "name": copy.name if copy else job.sources[0].label,
        "preview_of": copy.origin if copy and job.options.transient else None,
        "options": job.options.model_dump_json(include=_STORED_OPTIONS, exclude_unset=True),
        "password": job.options.password,
        "webhook_url": job.options.webhook_url,
        "metadata": json.dumps(job.options.metadata),
        "transient": job.options.transient,
    }


def _reused(connection: Connection, account: str, job: NewJob) -> _Copy:
    # Holding the account's row keeps a delete from taking the files before the copy has them.
    charge(connection, account, 0)
    earlier = connection.execute(
        select(jobs.c.name, jobs.c.options, jobs.c.finished_at, jobs.c.preview_of).filter_by(
            id=job.reuses, account=account
        )
    ).first()
    if earlier is None:
        raise no_such_job()
    if earlier.finished_at is None:
        raise GistmillError("not_ready", "That job has not ended. Wait for it, then reuse it.")
    before = Options.model_validate_json(earlier.options)
    read_again = any(
        getattr(job.options, name) != getattr(before, name)
        for name in _READING_OPTIONS & job.options.model_fields_set
    )
    found = select(sources).filter_by(job_id=job.reuses).order_by(sources.c.position)
    rows = [dict(row) for row in connection.execute(found).mappings()]
    for row in rows:
        if read_again:
            row.update(document=None, checkpoint=None)
        if not any(row[column] for column in ("text", "url", "blob", "document")):
            raise GistmillError("not_found", f"{row['name']} is no longer kept. Send it again.")
    size = sum(row["size"] for row in rows if not row["blob"])
    return _Copy(earlier.name, earlier.preview_of or job.reuses, rows, size)
