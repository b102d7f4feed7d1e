"""Accounts, their API keys and their webhook secrets."""

import base64
import hashlib
import re
import secrets
import time
from dataclasses import dataclass

from sqlalchemy import bindparam, func, insert, select, update

from gistmill_shared.errors import GistmillError
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.tables import accounts, keys

DEFAULT_ACCOUNT = "default"
# How long an API process may go on trusting a key that it has looked up.
KEY_TRUST_SECONDS = 0.5

_ACCOUNT_OF = select(keys.c.account).where(
    keys.c.digest == bindparam("digest"), keys.c.revoked_at.is_(None)
)


@dataclass(frozen=True)
class Key:
    id: str
    account: str
    created_at: float
    revoked_at: float | None


def digest(key: str) -> str:
    # Keys are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def new_webhook_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def ensure_account(database: Database, name: str) -> None:
    if not re.fullmatch(r"\w[\w.@+-]{0,99}", name):
        raise GistmillError(
            "invalid_request", "An account's name is up to 100 letters, digits and . _ - + @."
        )
    new = database.upsert(accounts).values(
        name=name,
        webhook_secret=new_webhook_secret(),
        token_secret=secrets.token_hex(32),
        created_at=Now(),
    )
    with database.write() as connection:
        connection.execute(new.on_conflict_do_nothing())


def create_key(database: Database, account: str) -> str:
    """Make a key, and its account if that is new. The key's first part is its id."""
    ensure_account(database, account)
    key_id = f"gm_{secrets.token_hex(6)}"
    key = f"{key_id}_{secrets.token_hex(24)}"
    with database.write() as connection:
        connection.execute(
            insert(keys).values(id=key_id, digest=digest(key), account=account, created_at=Now())
        )
    return key


def list_keys(database: Database) -> list[Key]:
    listed = select(keys.c.id, keys.c.account, keys.c.created_at, keys.c.revoked_at)
    with database.read() as connection:
        return [Key(*row) for row in connection.execute(listed.order_by(keys.c.created_at))]


def revoke_key(database: Database, key_or_id: str) -> None:
    """By the time this returns, no API process accepts the key."""
    revoke = (
        update(keys)
        .where((keys.c.id == key_or_id) | (keys.c.digest == digest(key_or_id)))
        .values(revoked_at=func.coalesce(keys.c.revoked_at, Now()))
        .returning(keys.c.account)
    )
    with database.write() as connection:
        account = connection.scalar(revoke)
        if account is None:
            raise GistmillError("not_found", "There is no such key: see `gistmill keys list`.")
        # Media tokens that the key asked for stop with it.
        connection.execute(
            update(accounts).filter_by(name=account).values(token_secret=secrets.token_hex(32))
        )
    time.sleep(KEY_TRUST_SECONDS)


def account_of(database: Database, key: str) -> str | None:
    with database.read() as connection:
        account: str | None = connection.scalar(_ACCOUNT_OF, {"digest": digest(key)})
    return account


def is_stored(database: Database, key: str) -> bool:
    """Whether `create_key` made it, revoked or not."""
    with database.read() as connection:
        return connection.scalar(select(keys.c.id).filter_by(digest=digest(key))) is not None


def webhook_secret(database: Database, account: str) -> str:
    secret = select(accounts.c.webhook_secret).where(accounts.c.name == account)
    with database.read() as connection:
        return str(connection.scalar(secret))
