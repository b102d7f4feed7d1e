"""How a job ends, whoever ends it, and how waiting clients hear of it."""

import logging
import threading
from collections.abc import Callable

from sqlalchemy import ColumnElement, Update, func, insert, select, update

from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.tables import jobs, webhooks

log = logging.getLogger(__name__)

_CHANNEL = "gistmill_ended"


def ending(*conditions: ColumnElement[bool]) -> Update:
    """The statement that `end_jobs` runs."""
    return (
        update(jobs)
        .where(*conditions)
        .values(finished_at=Now(), stage=None, lease_until=None, password=None)
        .returning(jobs.c.id, jobs.c.webhook_url)
    )


def end_jobs(database: Database, statement: Update, **values: object) -> bool:
    """End the matching jobs and owe their webhooks, in one transaction. False if none matched."""
    with database.write() as connection:
        ended = connection.execute(statement, values).all()
        owed = [{"job_id": job.id} for job in ended if job.webhook_url]
        if owed:
            connection.execute(insert(webhooks).values(run_at=Now()), owed)
        if database.is_postgresql:
            for job in ended:
                connection.execute(select(func.pg_notify(_CHANNEL, job.id)))
    for job in ended:
        database.announce(job.id)
    if owed:
        database.wake("webhooks")
    return bool(ended)


def listen(database: Database, on_gap: Callable[[], None], stop: threading.Event) -> None:
    """Announce jobs that other processes end. `on_gap` says that some may have been missed."""
    import psycopg

    arguments, options = database.engine.dialect.create_connect_args(database.engine.url)
    while not stop.is_set():
        try:
            with psycopg.connect(*arguments, **options, autocommit=True) as connection:
                connection.execute(f"LISTEN {_CHANNEL}")
                on_gap()
                while not stop.is_set():
                    for notice in connection.notifies(timeout=1):
                        database.announce(notice.payload)
        except psycopg.OperationalError:
            log.warning("Cannot listen to the database; trying again")
            stop.wait(1)
