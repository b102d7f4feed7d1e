"""Taking the next job off a queue, and reading it as a row for each of its sources."""

import secrets
from collections.abc import Mapping
from functools import cache
from operator import attrgetter
from typing import Any

from sqlalchemy import (
    Connection,
    Executable,
    FromClause,
    Row,
    Select,
    bindparam,
    func,
    select,
    update,
)

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.queues import first_due
from gistmill_shared.store.tables import documents, jobs, sources

_CLAIMED = (
    *("id", "account", "claim", "attempts", "progress"),
    *("options", "password", "webhook_url", "partial", "replies"),
)


def _with_sources(job: FromClause) -> Select[*tuple[Any, ...]]:
    """A row for each of the job's sources, which also says whether another job is due."""
    next_job = first_due(jobs.c.id != job.c.id).correlate(job).scalar_subquery()
    return (
        select(
            *job.c[_CLAIMED], sources, *documents.c["text", "content"], next_job.label("next_job")
        )
        .join_from(job, sources, sources.c.job_id == job.c.id)
        .outerjoin(documents, documents.c.id == sources.c.document_id)
    )


@cache
def _claim(columns: tuple[str, ...], *, and_read: bool) -> Executable:
    """Of the first job that is due, among those with the wanted value in each of `columns`."""
    first = first_due(*(jobs.c[name] == bindparam(f"wanted_{name}") for name in columns))
    claiming = (
        update(jobs)
        .where(jobs.c.id == first.with_for_update(skip_locked=True).scalar_subquery())
        .values(
            status="running",
            claim=bindparam("drawn"),
            attempts=jobs.c.attempts + 1,
            lease_until=Now() + bindparam("seconds"),
            started_at=func.coalesce(jobs.c.started_at, Now()),
        )
    )
    if and_read:
        return _with_sources(claiming.returning(*jobs.c[_CLAIMED]).cte("claimed"))
    return claiming.returning(jobs.c.id)


_READ = _with_sources(select(jobs).filter_by(id=bindparam("job_id")).subquery())


def claim_rows(
    database: Database, queue: Queue, seconds: float, wanted: Mapping[str, str]
) -> list[Row[*tuple[Any, ...]]]:
    """Empty if no such job is due."""
    # A power cut that undoes a claim only leaves the job queued, so it need not wait for the
    # disk. That is also why the claim is random: a counter could give out one number twice.
    values: dict[str, object] = {
        "from_queue": queue,
        "seconds": seconds,
        "drawn": secrets.randbits(31),
    }
    values |= {f"wanted_{name}": value for name, value in wanted.items()}
    # PostgreSQL claims and reads in one statement, which saves a round trip. SQLite takes two.
    claiming = _claim(tuple(wanted), and_read=database.is_postgresql)
    with database.write_once(durable=False) as connection:
        rows = list(connection.execute(claiming, values))
        if rows and not database.is_postgresql:
            return read_rows(connection, queue, rows[0].id)
    return sorted(rows, key=attrgetter("position"))


def read_rows(connection: Connection, queue: Queue, job_id: str) -> list[Row[*tuple[Any, ...]]]:
    rows = connection.execute(_READ, {"from_queue": queue, "job_id": job_id})
    return sorted(rows, key=attrgetter("position"))
