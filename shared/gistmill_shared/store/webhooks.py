"""The webhooks that are owed, a record of each attempt, and the secrets that sign them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Double, bindparam, case, func, insert, select, update

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Delivery
from gistmill_shared.store.accounts import new_webhook_secret
from gistmill_shared.store.counters import tally
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.jobs import SHOWN, StoredJob, get_job, no_such_job, stored_job
from gistmill_shared.store.outbox import owe_webhooks
from gistmill_shared.store.tables import accounts, deliveries, jobs, webhooks

OVERLAP_SECONDS = 24 * 3600
# How many webhooks one worker sends at once: in all, and with the same value in each column.
# A receiver that hangs can fill its own share and no more.
MAX_IN_FLIGHT = 512
SHARES = {"endpoint": 32, "host": 96, "account": 256}
# A larger result is not read along with hundreds of others.
SMALL_BYTES = 65_536

# A column of SHARES, and a value in it.
Share = tuple[str, str]

_DUE = (
    select(webhooks.c.job_id, *(webhooks.c[name] for name in SHARES))
    .where(
        webhooks.c.run_at <= Now(),
        *(webhooks.c[name].not_in(bindparam(name, expanding=True)) for name in SHARES),
    )
    .order_by(webhooks.c.run_at)
    .limit(bindparam("room"))
    .with_for_update(skip_locked=True)
)
_CHOSEN = webhooks.c.job_id.in_(bindparam("ids", expanding=True))
_SECONDS = bindparam("seconds", type_=Double)
_HOLD = update(webhooks).where(_CHOSEN).values(run_at=Now() + _SECONDS, delay=_SECONDS)
_OVERLAPPING = accounts.c.webhook_secret_rotated_at > Now() - OVERLAP_SECONDS
_IS_SMALL = jobs.c.made_bytes <= SMALL_BYTES
_CONTENTS = (
    select(
        *SHOWN,
        case((_IS_SMALL, jobs.c.result)).label("result"),
        _IS_SMALL.label("is_small"),
        webhooks.c.tries,
        webhooks.c.run_at.label("held_until"),
        accounts.c.webhook_secret,
        case((_OVERLAPPING, accounts.c.previous_webhook_secret)).label("previous_secret"),
    )
    .select_from(webhooks.join(jobs).join(accounts, accounts.c.name == jobs.c.account))
    .where(_CHOSEN)
)
# Not if the webhook has been claimed again, or sent afresh, in the meantime.
_RESCHEDULE = (
    update(webhooks)
    .where(webhooks.c.job_id == bindparam("job"), webhooks.c.run_at == bindparam("held_until"))
    .values(tries=webhooks.c.tries + 1, run_at=Now() + _SECONDS, delay=func.coalesce(_SECONDS, 0))
)
_RECORD = insert(deliveries).values(at=Now())


@dataclass(frozen=True)
class Webhook:
    """`job` is without its result unless it `is_small`."""

    job: StoredJob
    is_small: bool
    account: str
    url: str
    secrets: list[str]
    finished_at: float
    earlier_tries: int
    held_until: float
    shares: list[Share]


@dataclass(frozen=True)
class Attempt:
    """`error` is None if the webhook arrived, and `retry_in` if it is not to be sent again."""

    webhook: Webhook
    status_code: int | None
    error: str | None
    retry_in: float | None


def claim_webhooks(database: Database, sending: Sequence[Webhook], seconds: float) -> list[Webhook]:
    """Take the due webhooks that there is room for beside those being sent.

    Each falls due again after `seconds` unless an attempt is recorded.
    """
    with database.write() as connection:
        chosen = _choose(connection, sending)
        if not chosen:
            return []
        connection.execute(_HOLD, {"ids": list(chosen), "seconds": seconds})
        rows = connection.execute(_CONTENTS, {"ids": list(chosen)}).all()
    return [
        Webhook(
            stored_job(row),
            row.is_small,
            row.account,
            row.webhook_url,
            list(filter(None, (row.webhook_secret, row.previous_secret))),
            row.finished_at,
            row.tries,
            row.held_until,
            chosen[row.id],
        )
        for row in rows
    ]


def _choose(connection: Connection, sending: Sequence[Webhook]) -> dict[str, list[Share]]:
    used = Counter(share for webhook in sending for share in webhook.shares)
    room = MAX_IN_FLIGHT - len(sending)
    chosen: dict[str, list[Share]] = {}

    def full(shares: Iterable[Share]) -> list[Share]:
        return [(name, value) for name, value in shares if used[name, value] >= SHARES[name]]

    # Each look fills a share at least, and the next one sees past that share's backlog.
    look_again = True
    while look_again and len(chosen) < room:
        look_again = False
        skipped = {name: [value for of, value in full(used) if of == name] for name in SHARES}
        for job_id, *values in connection.execute(_DUE, {"room": room, **skipped}).all():
            shares = list(zip(SHARES, values, strict=True))
            if full(shares):
                look_again = True
            elif job_id not in chosen and len(chosen) < room:
                chosen[job_id] = shares
                used.update(shares)
    return chosen


def record_attempts(database: Database, attempts: Sequence[Attempt]) -> None:
    # The lock keeps a job from being deleted between this look and the insert.
    remaining = (
        select(jobs.c.id)
        .where(jobs.c.id.in_([attempt.webhook.job.id for attempt in attempts]))
        .with_for_update(read=True, key_share=True)
    )
    with database.write() as connection:
        ids = set(connection.scalars(remaining))
        kept = [(a.webhook.job.id, a) for a in attempts if a.webhook.job.id in ids]
        if kept:
            connection.execute(
                _RESCHEDULE,
                [
                    {"job": job_id, "held_until": a.webhook.held_until, "seconds": a.retry_in}
                    for job_id, a in kept
                ],
            )
            connection.execute(
                _RECORD,
                [
                    {"job_id": job_id, "status_code": a.status_code, "error": a.error}
                    for job_id, a in kept
                ],
            )
    for attempt in attempts:
        failure = "given_up" if attempt.retry_in is None else "failed"
        tally(database).count("webhook_deliveries", failure if attempt.error else "delivered")


def list_deliveries(database: Database, account: str, job_id: str) -> list[Delivery]:
    get_job(database, account, job_id)
    attempts = select(deliveries).where(deliveries.c.job_id == job_id).order_by(deliveries.c.id)
    with database.read() as connection:
        return [Delivery.model_validate(row) for row in connection.execute(attempts).mappings()]


def send_again(database: Database, account: str, job_id: str) -> None:
    found = select(*jobs.c["id", "account", "webhook_url", "finished_at"])
    found = found.filter_by(id=job_id, account=account).with_for_update(read=True, key_share=True)
    with database.write() as connection:
        job = connection.execute(found).first()
        if job is None:
            raise no_such_job()
        if job.webhook_url is None:
            raise GistmillError("invalid_request", "That job was submitted with no `webhook_url`.")
        if job.finished_at is None:
            raise GistmillError("not_ready", "That job's webhook will be sent when it ends.")
        owe_webhooks(database, connection, [job])
    work_queued.send("webhooks")


def rotate_secret(database: Database, account: str) -> str:
    """Make a new secret. The one it replaces signs beside it for OVERLAP_SECONDS."""
    secret = new_webhook_secret()
    rotate = update(accounts).values(
        webhook_secret=secret,
        previous_webhook_secret=accounts.c.webhook_secret,
        webhook_secret_rotated_at=Now(),
    )
    with database.write() as connection:
        connection.execute(rotate.filter_by(name=account))
    return secret
