"""The webhooks that are owed, and a record of each attempt."""

from dataclasses import dataclass

from sqlalchemy import insert, select, update

from gistmill_shared.schemas.jobs import Delivery
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.jobs import SHOWN, StoredJob, get_job, stored_job
from gistmill_shared.store.tables import accounts, deliveries, jobs, webhooks


@dataclass(frozen=True)
class Webhook:
    job: StoredJob
    url: str
    secret: str
    finished_at: float
    tries: int


def claim_webhooks(database: Database, limit: int, seconds: float) -> list[Webhook]:
    """Take due webhooks. Each falls due again after `seconds` unless an attempt is recorded."""
    due = (
        select(webhooks.c.job_id)
        .where(webhooks.c.run_at <= Now())
        .order_by(webhooks.c.run_at)
        .limit(limit)
        .with_for_update(skip_locked=True)
    )
    with database.write() as connection:
        claimed = webhooks.c.job_id.in_(connection.scalars(due).all())
        connection.execute(
            update(webhooks)
            .where(claimed)
            .values(tries=webhooks.c.tries + 1, run_at=Now() + seconds)
        )
        rows = connection.execute(
            select(*SHOWN, jobs.c.result, accounts.c.webhook_secret, webhooks.c.tries)
            .select_from(webhooks.join(jobs).join(accounts))
            .where(claimed)
        )
        return [
            Webhook(
                stored_job(row), row.webhook_url, row.webhook_secret, row.finished_at, row.tries
            )
            for row in rows
        ]


def record_attempt(
    database: Database,
    webhook: Webhook,
    status_code: int | None,
    error: str | None,
    retry_in: float | None,
) -> None:
    reschedule = (
        update(webhooks)
        .filter_by(job_id=webhook.job.id, tries=webhook.tries)
        .values(run_at=None if retry_in is None else Now() + retry_in)
    )
    attempt = insert(deliveries).values(
        job_id=webhook.job.id, at=Now(), status_code=status_code, error=error
    )
    with database.write() as connection:
        if connection.execute(reschedule).rowcount:
            connection.execute(attempt)


def list_deliveries(database: Database, account: str, job_id: str) -> list[Delivery]:
    get_job(database, account, job_id)
    attempts = select(deliveries).where(deliveries.c.job_id == job_id).order_by(deliveries.c.id)
    with database.read() as connection:
        return [Delivery.model_validate(row) for row in connection.execute(attempts).mappings()]
