"""The request rate of each account.

A process takes requests from the account's allowance in the database a hundredth at a time, so
that the limit holds across processes without a write for every request.
"""

import asyncio
import time
from collections import defaultdict
from dataclasses import dataclass, field

from fastapi.concurrency import run_in_threadpool

from gistmill_shared.errors import GistmillError
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.quotas import take_permits


@dataclass
class _Permits:
    left: int = 0
    until: float = 0
    are_last: bool = False
    refilling: asyncio.Lock = field(default_factory=asyncio.Lock)


class RateLimiter:
    def __init__(self, database: Database, per_minute: int) -> None:
        self._database = database
        self._limit = per_minute
        self._permits: defaultdict[str, _Permits] = defaultdict(_Permits)

    async def spend(self, account: str) -> None:
        permits = self._permits[account]
        async with permits.refilling:
            if time.monotonic() >= permits.until or not (permits.left or permits.are_last):
                await self._refill(account, permits)
            if not permits.left:
                raise GistmillError(
                    "rate_limited",
                    f"The account made {self._limit:,} requests in a minute "
                    "(GISTMILL_MAX_REQUESTS_PER_MINUTE). Wait a little.",
                    retry_after=max(permits.until - time.monotonic(), 1),
                )
            permits.left -= 1

    async def _refill(self, account: str, permits: _Permits) -> None:
        wanted = max(self._limit // 100, 1)
        try:
            granted, seconds = await run_in_threadpool(
                take_permits, self._database, account, wanted, self._limit
            )
        except OUTAGE:
            # On a full disk, results can still be read and jobs deleted.
            granted, seconds = wanted, 5
        permits.left, permits.are_last = granted, granted < wanted
        permits.until = time.monotonic() + seconds
