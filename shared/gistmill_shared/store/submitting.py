"""Putting new jobs in the store."""

import json
import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlalchemy import Connection, insert, literal, select

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.jobs import SHOWN, StoredJob, no_such_job, stored_job
from gistmill_shared.store.tables import jobs, sources

_NAME_LENGTH = 80
_STORED_OPTIONS = set(Options.model_fields) - {"password"}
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


def submit(database: Database, account: str, job: NewJob) -> StoredJob:
    with database.write() as connection:
        name = _reused_name(connection, account, job.reuses) if job.reuses else job.sources[0].label
        values = {
            "id": job.id,
            "account": account,
            "name": name,
            "options": job.options.model_dump_json(include=_STORED_OPTIONS, exclude_unset=True),
            "password": job.options.password,
            "webhook_url": job.options.webhook_url,
            "metadata": json.dumps(job.options.metadata),
        }
        row = connection.execute(_INSERT_JOB, values).one()
        if job.reuses:
            kept = [column for column in sources.c if column is not sources.c.job_id]
            copied = select(literal(job.id), *kept).where(sources.c.job_id == job.reuses)
            connection.execute(insert(sources).from_select([sources.c.job_id, *kept], copied))
        else:
            connection.execute(
                _INSERT_SOURCE,
                [
                    {"job_id": job.id, "position": position, **vars(source)}
                    for position, source in enumerate(job.sources)
                ],
            )
    database.wake("quick")
    return stored_job(row)


def _reused_name(connection: Connection, account: str, job_id: str) -> str:
    # The shared lock keeps a delete from taking the files before the copy refers to them.
    earlier = connection.execute(
        select(jobs.c.name, jobs.c.finished_at)
        .where(jobs.c.id == job_id, jobs.c.account == account)
        .with_for_update(read=True)
    ).first()
    if earlier is None:
        raise no_such_job()
    if earlier.finished_at is None:
        raise GistmillError("not_ready", "That job has not ended. Wait for it, then reuse it.")
    return str(earlier.name)
