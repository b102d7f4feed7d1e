"""Media tokens: each opens one job's recordings and reel for a short time."""

import hmac
import time
from datetime import UTC, datetime

from sqlalchemy import select

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import MediaToken
from gistmill_shared.store.database import Database
from gistmill_shared.store.jobs import no_such_job
from gistmill_shared.store.tables import accounts, jobs

TOKEN_SECONDS = 3600


def issue(database: Database, account: str, job_id: str) -> MediaToken:
    # To the microsecond, so that a renewed token is always a new address to a player.
    expiry = round(time.time() + TOKEN_SECONDS, 6)
    owner, token = _expected(database, job_id, str(expiry))
    if owner != account:
        raise no_such_job()
    return MediaToken(token=token, expires_at=datetime.fromtimestamp(expiry, UTC))


def account_of(database: Database, job_id: str, token: str) -> str:
    expiry = token.rpartition(".")[0]
    owner, expected = _expected(database, job_id, expiry)
    if not (
        owner
        and hmac.compare_digest(token.encode(), expected.encode())
        and float(expiry) > time.time()
    ):
        raise GistmillError("unauthorized", "That token is wrong or has expired. Ask for another.")
    return owner


def _expected(database: Database, job_id: str, expiry: str) -> tuple[str | None, str]:
    """The job's account, and its token for that expiry."""
    owner = select(accounts.c.name, accounts.c.token_secret).join(jobs).where(jobs.c.id == job_id)
    with database.read() as connection:
        row = connection.execute(owner).first()
    if row is None:
        return None, ""
    signature = hmac.digest(row.token_secret.encode(), f"{job_id} {expiry}".encode(), "sha256")
    return row.name, f"{expiry}.{signature.hex()}"
