"""Jobs that wait on a network. They keep their leases but hold no slot and no engine.

One event loop gets what each needs, stores it, and hands the job back to be run again.
"""

import asyncio
import logging
import shutil
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from gistmill_shared.errors import GistmillError
from gistmill_shared.store import leases
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.leases import Lease, Standing
from gistmill_shared.store.scratch import job_folder
from gistmill_worker.heartbeat import HEARTBEAT_SECONDS, timed_out
from gistmill_worker.keeper import Keeper
from gistmill_worker.messages import Need
from gistmill_worker.report import Report
from gistmill_worker.side_engine import SideEngine

if TYPE_CHECKING:
    from gistmill_worker.network_calls import NetworkCall

log = logging.getLogger(__name__)

MOST_FOR_AN_ACCOUNT = 256
# Past this many in all, an account may have only a few.
_MOST, _FEW = 1024, 8
_RENEWING_SECONDS = 2


@dataclass(eq=False)
class _Wait:
    call: "NetworkCall"
    is_released: asyncio.Event = field(default_factory=asyncio.Event)
    written: Standing | None = None
    renewed: float = 0


class Waits:
    def __init__(self, keeper: Keeper) -> None:
        self._keeper = keeper
        self._side_engine = SideEngine(keeper.settings)
        self._changed = threading.Condition()
        self._waits: set[_Wait] = set()
        self._loop: asyncio.AbstractEventLoop | None = None

    def full_accounts(self) -> set[str]:
        if len(self._waits) < min(MOST_FOR_AN_ACCOUNT, _MOST):
            return set()
        with self._changed:
            counts = Counter(wait.call.lease.account for wait in self._waits)
        most = _FEW if counts.total() >= _MOST else MOST_FOR_AN_ACCOUNT
        return {account for account, count in counts.items() if count >= most}

    def add(self, lease: Lease, report: Report, need: Need) -> None:
        # Not before it is needed: its HTTP client costs start-up time and memory.
        from gistmill_worker.network_calls import NetworkCall

        keeper = self._keeper
        if keeper.stop.is_set() or (
            lease.queue == "slow" and lease.account in self.full_accounts()
        ):
            keeper.persist(partial(lease.hand_back, "quick"))
            return
        wait = _Wait(NetworkCall(keeper, self._side_engine, lease, report, need))
        with self._changed:
            self._waits.add(wait)
            if self._loop is None:
                self._loop = asyncio.new_event_loop()
                # Threads start as needed. A few would all be taken by one account's large files.
                self._loop.set_default_executor(ThreadPoolExecutor(_MOST))
                threading.Thread(target=self._loop.run_forever, daemon=True).start()
                threading.Thread(target=self._beat, args=[self._loop], daemon=True).start()
        asyncio.run_coroutine_threadsafe(self._attend(wait), self._loop)

    def close(self, deadline: float) -> None:
        """Once `stop` is set, wait until this time for every job to be handed back."""
        with self._changed:
            for wait in self._waits:
                assert self._loop
                self._loop.call_soon_threadsafe(wait.is_released.set)
            self._changed.wait_for(lambda: not self._waits, deadline - time.monotonic())
        self._side_engine.rest(0)

    async def _attend(self, wait: _Wait) -> None:
        work = asyncio.create_task(wait.call.run())
        released = asyncio.create_task(wait.is_released.wait())
        limit = self._keeper.settings.job_timeout_seconds
        await asyncio.wait([work, released], timeout=limit, return_when=asyncio.FIRST_COMPLETED)
        for task in (work, released):
            task.cancel()
        await asyncio.wait([work])
        try:
            await asyncio.to_thread(self._conclude, wait, work)
        except Exception:
            log.exception("A job's wait could not be ended", extra={"job": wait.call.lease.id})
        finally:
            self._remove(wait)

    def _conclude(self, wait: _Wait, work: asyncio.Task[str]) -> None:
        keeper, lease = self._keeper, wait.call.lease
        shutil.rmtree(job_folder(keeper.settings, lease.id, lease.claim), ignore_errors=True)
        if work.cancelled() and wait.is_released.is_set():
            keeper.persist(partial(lease.hand_back, "quick"))
        elif work.cancelled():
            keeper.fail(lease, timed_out(keeper.settings))
        elif isinstance(error := work.exception(), GistmillError):
            keeper.fail(lease, error)
        elif error:
            keeper.after_fault(lease, error)
        else:
            # What it has read is kept, so its next run may well be a quick one.
            replies, shown = work.result(), wait.call.report.standing
            kept = {"replies": replies, "progress": shown.progress, "partial": shown.partial}
            keeper.persist(partial(lease.hand_back, "quick", **kept))
        wait.call.report.finish()

    def _remove(self, wait: _Wait) -> None:
        was_full = wait.call.lease.account in self.full_accounts()
        with self._changed:
            self._waits.remove(wait)
            self._changed.notify_all()
        if was_full:
            work_queued.send("quick")

    def _beat(self, loop: asyncio.AbstractEventLoop) -> None:
        settings = self._keeper.settings
        while not self._keeper.stop.wait(min(HEARTBEAT_SECONDS, settings.lease_seconds / 4)):
            try:
                with self._changed:
                    waits = list(self._waits)
                if waits:
                    with suppress(*OUTAGE):
                        self._renew(waits, loop)
                self._side_engine.rest(settings.idle_engine_seconds)
            except Exception:
                log.exception("Could not check on the waiting jobs")

    def _renew(self, waits: list[_Wait], loop: asyncio.AbstractEventLoop) -> None:
        database = self._keeper.database
        held, now = set(leases.claims(database)), time.monotonic()
        period = min(_RENEWING_SECONDS, self._keeper.settings.lease_seconds / 4)
        due = {}
        for wait in waits:
            lease, standing = wait.call.lease, wait.call.report.standing
            if (lease.id, lease.claim) not in held:
                loop.call_soon_threadsafe(wait.is_released.set)
            elif standing != wait.written or now - wait.renewed > period:
                due[wait] = standing
        if due:
            leases.renew_all(database, [(wait.call.lease, own) for wait, own in due.items()])
        for wait, standing in due.items():
            wait.written, wait.renewed = standing, now
