"""Which account a key belongs to."""

import time

from fastapi.concurrency import run_in_threadpool

from gistmill_shared.settings import Settings
from gistmill_shared.store.accounts import (
    DEFAULT_ACCOUNT,
    KEY_TRUST_SECONDS,
    account_of,
    digest,
    is_stored,
)
from gistmill_shared.store.database import Database


class Keyring:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        # By each key's digest: its account, and until when that needs no new look-up.
        self._trusted: dict[str, tuple[str, float]] = {}
        # The setting's key is never stored, so changing the setting retires the old one.
        fixed = settings.api_key.get_secret_value().strip() if settings.api_key else ""
        # Clients read the same variable, so it may hold a stored key. That one must keep its own
        # account, and stop when it is revoked.
        if fixed and not is_stored(database, fixed):
            self._trusted[digest(fixed)] = DEFAULT_ACCOUNT, float("inf")

    async def account_of(self, key: str) -> str | None:
        now, hashed = time.monotonic(), digest(key)
        trusted, until = self._trusted.get(hashed, (None, now))
        if now < until:
            return trusted
        account = await run_in_threadpool(account_of, self._database, key)
        if account:
            self._trusted[hashed] = account, now + KEY_TRUST_SECONDS
        return account
