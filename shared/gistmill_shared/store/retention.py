"""Removing what is past its time, and stored files that no job refers to."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from sqlalchemy import Select, exists, select, text

from gistmill_shared.settings import Settings
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import OUTAGE, Database, Now
from gistmill_shared.store.deleting import delete_jobs, delete_originals
from gistmill_shared.store.tables import jobs, sources, webhooks

DAY = 24 * 3600
TRANSIENT_SECONDS = 3600
_AT_ONCE = 200


def period(settings: Settings) -> float:
    """How often to call `remove_expired`, for nothing to outstay its time by much."""
    days = (settings.retention_days, settings.upload_retention_days)
    shortest = min([TRANSIENT_SECONDS, *(count * DAY for count in days if count is not None)])
    return max(shortest / 10, 1)


def remove_expired(settings: Settings, database: Database, blobs: Blobs) -> None:
    def ended(seconds_ago: float) -> Select[Any, Any]:
        return select(jobs.c.account, jobs.c.id).where(jobs.c.finished_at < Now() - seconds_ago)

    # A job stays until its webhook has arrived or been given up.
    reported = ~exists().where(webhooks.c.job_id == jobs.c.id, webhooks.c.run_at.is_not(None))
    transient = ended(TRANSIENT_SECONDS).where(text("transient"), reported)
    _remove(database, blobs, transient.order_by(jobs.c.finished_at), delete_jobs)
    if settings.retention_days is not None:
        old = ended(settings.retention_days * DAY).where(reported)
        _remove(database, blobs, old.order_by(jobs.c.finished_at), delete_jobs)
    if settings.upload_retention_days is not None:
        # From the stored files to their jobs, since most old jobs have none left.
        its_job = ended(settings.upload_retention_days * DAY).where(jobs.c.id == sources.c.job_id)
        account = its_job.with_only_columns(jobs.c.account).scalar_subquery()
        stored = select(account, sources.c.job_id).where(
            sources.c.blob.is_not(None), account.is_not(None)
        )
        _remove(database, blobs, stored, delete_originals)


def _remove(
    database: Database,
    blobs: Blobs,
    expired: Select[Any, Any],
    delete: Callable[[Database, Blobs, str, Sequence[str]], object],
) -> None:
    while True:
        by_account = defaultdict(list)
        with database.read() as connection:
            for account, job_id in connection.execute(expired.limit(_AT_ONCE)):
                by_account[account].append(job_id)
        if not by_account:
            return
        for account, ids in by_account.items():
            try:
                delete(database, blobs, account, ids)
            except OUTAGE:
                # A full disk may have room to delete them one by one.
                for job_id in ids:
                    delete(database, blobs, account, [job_id])
