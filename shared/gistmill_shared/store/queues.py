"""What waits on each queue, and whether anything is working on it."""

from typing import Any, NamedTuple, get_args

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, literal_column, select

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.tables import jobs, sources, webhooks

_UNATTENDED_SECONDS = 15
# A live worker renews a lease several times in this long.
_SILENT_SECONDS = 8

# Spelt out, since a planner uses a partial index only when it can see the value.
QUEUED = jobs.c.status == literal_column("'queued'")
RUNNING = jobs.c.status == literal_column("'running'")
DUE = (QUEUED, jobs.c.queue == bindparam("from_queue"), jobs.c.run_at <= Now())


def first_due(*conditions: ColumnElement[bool]) -> Select[Any]:
    """One seek in the `jobs_queued` index, however many jobs wait and however many have ended."""
    first = select(jobs.c.id).where(*DUE, *conditions).order_by(jobs.c.account, jobs.c.run_at)
    return first.limit(literal_column("1")).correlate(None)


def _accounts() -> Select[Any]:
    """One seek for each account, where DISTINCT would read every job."""
    first = first_due().with_only_columns(jobs.c.account)
    found = select(first.scalar_subquery().label("name")).cte("waiting", recursive=True)
    following = first.where(jobs.c.account > found.c.name).correlate(found).scalar_subquery()
    found = found.union_all(select(following).where(found.c.name.is_not(None)))
    return select(found.c.name).where(found.c.name.is_not(None))


_ACCOUNTS = _accounts()
_DUE_JOB = first_due()
_OF_ACCOUNT = first_due(jobs.c.account == bindparam("owner"))
_IS_BEGUN = exists().where(sources.c.job_id == jobs.c.id, sources.c.checkpoint.is_not(None))
_DUE_FOR = select(func.count(), func.count().filter(~_IS_BEGUN), func.min(jobs.c.id)).where(
    *DUE, jobs.c.account == bindparam("owner")
)
_DUE_WEBHOOK = (
    select(webhooks.c.job_id).where(webhooks.c.run_at <= Now()).order_by(webhooks.c.run_at).limit(1)
)


def _first(database: Database, query: Select[Any], queue: Queue, **values: object) -> Any:
    with database.read() as connection:
        return connection.scalar(query, {"from_queue": queue, **values})


def has_work(database: Database, queue: Queue) -> bool:
    return _first(database, _DUE_WEBHOOK if queue == "webhooks" else _DUE_JOB, queue) is not None


def waiting_accounts(database: Database, queue: Queue) -> list[str]:
    with database.read() as connection:
        return list(connection.scalars(_ACCOUNTS, {"from_queue": queue}))


def next_job(database: Database, queue: Queue, account: str) -> str | None:
    job_id: str | None = _first(database, _OF_ACCOUNT, queue, owner=account)
    return job_id


class DueJobs(NamedTuple):
    total: int
    # How many have no checkpoint yet.
    fresh: int
    oldest: str | None


def due_for(database: Database, queue: Queue, account: str) -> DueJobs:
    with database.read() as connection:
        return DueJobs(*connection.execute(_DUE_FOR, {"from_queue": queue, "owner": account}).one())


def count_due(database: Database, queue: Queue) -> int:
    return int(_first(database, select(func.count()).where(*DUE), queue))


def due_ids(database: Database, queue: Queue) -> list[str]:
    """Oldest first."""
    due = select(jobs.c.id).where(*DUE).order_by(jobs.c.run_at)
    with database.read() as connection:
        return list(connection.scalars(due, {"from_queue": queue}))


def is_unattended(database: Database, queue: Queue) -> bool:
    """Whether a job has lost its worker or has long been due, while no other on its queue runs."""
    renewed = jobs.c.lease_until - database.settings.lease_seconds
    silence = select(Now() - func.max(renewed)).where(RUNNING, jobs.c.queue == queue)
    if (seconds := _first(database, silence, queue)) is not None:
        return bool(seconds > min(_SILENT_SECONDS, database.settings.lease_seconds))
    return bool(_first(database, first_due(jobs.c.run_at < Now() - _UNATTENDED_SECONDS), queue))


class Backlog(NamedTuple):
    waiting: int
    oldest_seconds: float
    running: int


def backlogs(database: Database) -> dict[Queue, Backlog]:
    found = {}
    with database.read() as connection:
        for queue in get_args(Queue):
            table = webhooks if queue == "webhooks" else jobs
            waiting = select(func.count(), Now() - func.min(table.c.run_at))
            here = jobs.c.queue == queue
            count, age = connection.execute(
                waiting.where(webhooks.c.run_at.is_not(None))
                if table is webhooks
                else waiting.where(here, QUEUED)
            ).one()
            running = select(func.count()).where(here, RUNNING)
            found[queue] = Backlog(count, max(age or 0, 0), connection.scalar(running) or 0)
    return found
