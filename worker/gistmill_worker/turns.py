"""Whose job runs next. Accounts take turns by the time that their jobs have held a slot.

This is start-time fair queuing. Each worker process keeps its own count, which is fair in sum.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.store import queues
from gistmill_shared.store.database import Database
from gistmill_shared.store.leases import Lease

# A job that has held its slot for this long is one that others notice.
LONG_SECONDS = 0.1
# An account whose last job took longer is not let past the others.
_LIGHT_SECONDS = 0.5
# An hour's use of a slot that nobody else wanted is not held against an account for an hour.
_MOST_OWED_SECONDS = 300
_LISTING_SECONDS = 0.05
# How long a job runs before it gives way to one that has not begun, and to one that has.
SLICE_SECONDS = 10
_LONG_SLICE_SECONDS = 300


class Turns:
    def __init__(self, database: Database, queue: Queue) -> None:
        self._database = database
        self._queue: Queue = queue
        self._lock = threading.Lock()
        # Virtual time: how much the account that was last served had used. None counts as less.
        self._level = 0.0
        self._used: dict[str, float] = {}
        self._heavy: set[str] = set()
        # The account of each job in a slot, and when it began.
        self._running: dict[tuple[str, int], tuple[str, float]] = {}
        self._waiting: list[str] = []
        self._relist_at = 0.0
        self._may_be_contested = False

    def order(self, *, afresh: bool = False) -> list[str]:
        """The accounts with jobs due, the next first. Unless `afresh`, it may leave some out."""
        now = time.monotonic()
        if afresh or (self._may_be_contested and now > self._relist_at):
            self._waiting = queues.waiting_accounts(self._database, self._queue)
            # With thousands of accounts waiting, listing them must not crowd out their jobs.
            self._relist_at = now + max(_LISTING_SECONDS, 20 * (time.monotonic() - now))
        if len(waiting := self._waiting) < 2:
            return waiting
        with self._lock:
            # The second key puts an account that has yet to be served before its equals.
            return sorted(waiting, key=lambda name: (self._use(name), name in self._used))

    def found_empty(self, account: str) -> None:
        self._waiting = [name for name in self._waiting if name != account]

    @contextmanager
    def taken(self, lease: Lease) -> Iterator[None]:
        account, key, began = lease.account, (lease.id, lease.claim), time.monotonic()
        with self._lock:
            self._may_be_contested = lease.more_are_due
            self._used[account] = max(self._used.get(account, 0), self._level)
            self._level = self._used[account]
            self._running[key] = (account, began)
        try:
            yield
        finally:
            seconds = time.monotonic() - began
            with self._lock:
                del self._running[key]
                self._used[account] = min(
                    self._used[account] + seconds, self._level + _MOST_OWED_SECONDS
                )
                (self._heavy.add if seconds > _LIGHT_SECONDS else self._heavy.discard)(account)
                if seconds > LONG_SECONDS:
                    self._may_be_contested, self._relist_at = True, 0

    def forget(self) -> None:
        """With nobody waiting, nobody is owed anything."""
        if self._used and not self._running and not queues.has_work(self._database, self._queue):
            with self._lock:
                if not self._running:
                    self._level, self._used, self._heavy, self._waiting = 0, {}, set(), []

    def kept_waiting(self, slots: int) -> list[str]:
        """The accounts with short jobs that wait while others' long jobs hold every slot."""
        with self._lock:
            now = time.monotonic()
            holders = [name for name, began in self._running.values() if now - began > LONG_SECONDS]
        if len(holders) < slots:
            return []
        return [name for name in self.order(afresh=True) if name not in {*holders, *self._heavy}]

    def must_give_way(self, lease: Lease, progress: float) -> bool:
        """Whether a job that has got this far, and saved its work, should leave its slot."""
        seconds = time.monotonic() - self._running[lease.id, lease.claim][1]
        if seconds < SLICE_SECONDS:
            return False
        ask = (self._database, self._queue)
        waiting = self.order(afresh=True)
        with self._lock:
            ahead = [name for name in waiting if self._use(name) < self._use(lease.account)]
        if any(seconds > _LONG_SLICE_SECONDS or queues.due_for(*ask, name).fresh for name in ahead):
            return True
        if (gained := progress - lease.job.progress) <= 0:
            return False
        left = seconds * (1 - progress) / gained
        own = queues.due_for(*ask, lease.account)
        if own.oldest and own.oldest < lease.id and left > _LONG_SLICE_SECONDS:
            return True  # It was let through, and has turned out to be long itself.
        # For its own account's jobs, only if a slice for each would not double its wait.
        return bool(own.fresh) and left > own.total * SLICE_SECONDS

    def _use(self, account: str) -> float:
        now = time.monotonic()
        running = sum(now - began for name, began in self._running.values() if name == account)
        return max(self._used.get(account, 0) + running, self._level)
