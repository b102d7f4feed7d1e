"""Each account's limits. They are kept in the database, so they hold across API processes."""

from sqlalchemy import Connection, bindparam, delete, func, select, update

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import UNFINISHED
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.tables import accounts, jobs, pending_charges

_PENDING = select(func.coalesce(func.sum(pending_charges.c.size), 0)).where(
    pending_charges.c.account == bindparam("account")
)
_STORED = accounts.c.stored_bytes + _PENDING.scalar_subquery()
_CHARGE = (
    update(accounts)
    .where(accounts.c.name == bindparam("account"))
    .values(
        stored_bytes=accounts.c.stored_bytes + bindparam("size"),
        unfinished_at_most=accounts.c.unfinished_at_most + bindparam("count"),
    )
    .returning(_STORED, accounts.c.unfinished_at_most)
)


def charge(connection: Connection, account: str, size: int, count: int = 0) -> tuple[int, int]:
    """Add bytes and jobs to the account, and return its totals.

    This locks the account's row until the commit. Take it before locking any of its jobs.
    """
    values = {"account": account, "size": size, "count": count}
    stored, unfinished = connection.execute(_CHARGE, values).one()
    return stored, unfinished


def admit(connection: Connection, settings: Settings, account: str, size: int, count: int) -> None:
    """Charge the account for jobs not yet inserted, or raise if they do not fit."""
    stored, unfinished = charge(connection, account, size, count)
    if stored > settings.max_stored_bytes:
        raise over_quota(settings)
    if unfinished > settings.max_queued_jobs:
        counted = select(func.count()).where(
            jobs.c.account == account, jobs.c.status.in_(UNFINISHED)
        )
        unfinished = count + connection.execute(counted).scalar_one()
        if unfinished > settings.max_queued_jobs:
            raise GistmillError(
                "rate_limited",
                f"This would put the account over {settings.max_queued_jobs:,} unfinished jobs "
                "(GISTMILL_MAX_QUEUED_JOBS). Wait for some to end.",
                retry_after=5,
            )
        exact = update(accounts).filter_by(name=account).values(unfinished_at_most=unfinished)
        connection.execute(exact)


def room_left(database: Database, settings: Settings, account: str) -> int:
    """A first look, to refuse an upload before it is all sent. `admit` has the last word."""
    with database.read() as connection:
        stored = connection.scalar(
            select(_STORED).where(accounts.c.name == account), {"account": account}
        )
    return settings.max_stored_bytes - int(stored or 0)


def settle_charges(database: Database) -> None:
    """Move pending charges into their accounts' totals, so that they stay quick to add up."""
    with database.read() as connection:
        owing = connection.scalars(select(pending_charges.c.account).distinct()).all()
    for account in owing:
        with database.write() as connection:
            charge(connection, account, 0)
            settled = delete(pending_charges).filter_by(account=account)
            charge(
                connection,
                account,
                sum(connection.scalars(settled.returning(pending_charges.c.size))),
            )


def over_quota(settings: Settings) -> GistmillError:
    return GistmillError(
        "rate_limited",
        f"This would put the account over {settings.max_stored_bytes:,} stored bytes "
        "(GISTMILL_MAX_STORED_BYTES). Delete some jobs.",
        retry_after=60,
    )


def take_permits(database: Database, account: str, wanted: int, limit: int) -> tuple[int, float]:
    """Take up to `wanted` of this minute's requests: how many, and for how many seconds."""
    minute = select(Now() - accounts.c.minute_started_at, accounts.c.minute_requests)
    record = update(accounts).filter_by(name=account)
    with database.write() as connection:
        age, used = connection.execute(
            minute.where(accounts.c.name == account).with_for_update(key_share=True)
        ).one()
        if not 0 <= age < 60:
            age, used, record = 0, 0, record.values(minute_started_at=Now())
        granted = max(min(wanted, limit - used), 0)
        connection.execute(record.values(minute_requests=used + granted))
    return granted, 60 - age
