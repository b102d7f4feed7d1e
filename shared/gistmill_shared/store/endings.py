"""How a job ends, whoever ends it, and how waiting clients hear of it."""

import logging
import threading
from collections.abc import Callable
from typing import Any

from sqlalchemy import ColumnElement, Update, update
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from gistmill_shared.store.counters import tally
from gistmill_shared.store.database import Database, Now, connection_options
from gistmill_shared.store.events import job_ended, work_queued
from gistmill_shared.store.outbox import owe_webhooks
from gistmill_shared.store.tables import jobs

log = logging.getLogger(__name__)

_CHANNEL = "gistmill_ended"


class _Notify(FunctionElement[None]):
    """Tells every listening process of the row's job, on commit."""

    inherit_cache = True


@compiles(_Notify, "postgresql")
def _notify_in_postgresql(*_: Any, **__: Any) -> str:
    return f"pg_notify('{_CHANNEL}', id)"


@compiles(_Notify, "sqlite")
def _notify_in_sqlite(*_: Any, **__: Any) -> str:
    return "NULL"


def ending(*conditions: ColumnElement[bool]) -> Update:
    """The statement that `end_jobs` runs."""
    return (
        update(jobs)
        .where(*conditions)
        .values(
            finished_at=Now(),
            stage=None,
            lease_until=None,
            password=None,
            partial=None,
            replies=None,
            needs_indexing=True,
        )
        .returning(
            *jobs.c["id", "account", "status", "error_code", "webhook_url"],
            _Notify().label("notified"),
        )
    )


def end_jobs(
    database: Database,
    statement: Update,
    *,
    may_have_webhooks: bool = True,
    may_have_passwords: bool = False,
    **values: object,
) -> bool:
    """End the matching jobs and owe their webhooks, in one transaction. False if none matched."""
    with database.write() if may_have_webhooks else database.write_once() as connection:
        ended = connection.execute(statement, values).all()
        owed = [job for job in ended if job.webhook_url]
        if owed:
            owe_webhooks(database, connection, owed)
    if ended and may_have_passwords:
        database.erase_traces()
    for job in ended:
        job_ended.send(job.id)
        tally(database).count("jobs_ended", job.status)
        details = {"job": job.id}
        if job.error_code:
            tally(database).count("job_failures", job.error_code)
            details["code"] = job.error_code
        log.info("Job %s", job.status, extra=details)
    if owed:
        work_queued.send("webhooks")
    return bool(ended)


def listen(database: Database, on_gap: Callable[[], None], stop: threading.Event) -> None:
    """Announce jobs that other processes end. `on_gap` says that some may have been missed."""
    import psycopg

    options = connection_options(database.settings)
    while not stop.is_set():
        try:
            with psycopg.connect(**options, autocommit=True) as connection:
                connection.execute(f"LISTEN {_CHANNEL}")
                on_gap()
                while not stop.is_set():
                    for notice in connection.notifies(timeout=1):
                        job_ended.send(notice.payload)
        except psycopg.OperationalError:
            log.warning("Cannot listen to the database; trying again", exc_info=True)
            stop.wait(1)
