"""`Idempotency-Key`: the same request, sent again, gets the jobs that it made the first time."""

import hmac
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, insert, select, update

from gistmill_shared.errors import GistmillError
from gistmill_shared.store.accounts import digest
from gistmill_shared.store.database import Database
from gistmill_shared.store.tables import idempotency_keys, jobs


def is_used(database: Database, account: str, key: str) -> bool:
    known = select(idempotency_keys.c.job_id).filter_by(account=account, digest=digest(key))
    with database.read() as connection:
        return connection.scalar(known) is not None


def keep_for_the_rest(connection: Connection, going: Sequence[str]) -> None:
    """Before jobs are deleted: a batch's key must last for as long as any of its jobs does."""
    of_going = select(idempotency_keys).where(idempotency_keys.c.job_id.in_(going))
    for key in connection.execute(of_going).all():
        if others := set(key.job_ids.split()).difference(going):
            # The last one, since jobs are mostly deleted oldest first.
            last = select(func.max(jobs.c.id)).where(jobs.c.id.in_(others))
            if heir := connection.scalar(last):
                own = update(idempotency_keys).filter_by(account=key.account, digest=key.digest)
                connection.execute(own.values(job_id=heir))


@dataclass(frozen=True)
class Idempotency:
    digest: str
    fingerprint: str

    @classmethod
    def of(cls, key: str, request: str) -> "Idempotency":
        # Keyed with the key, which is not stored, so a password in the request cannot be guessed.
        return cls(digest(key), hmac.digest(key.encode(), request.encode(), "sha256").hex())

    def recall(self, connection: Connection, account: str) -> list[str] | None:
        """The ids of the jobs that this key made. The caller holds the account's row."""
        known = select(idempotency_keys).filter_by(account=account, digest=self.digest)
        row = connection.execute(known).first()
        if row and row.fingerprint != self.fingerprint:
            raise GistmillError(
                "idempotency_conflict",
                "That Idempotency-Key was used for a different request. Use a new key.",
            )
        return row.job_ids.split() if row else None

    def remember(self, connection: Connection, account: str, ids: list[str]) -> None:
        values = {"account": account, "job_id": ids[0], "job_ids": " ".join(ids), **vars(self)}
        connection.execute(insert(idempotency_keys), values)
