"""The slots of one queue in one process, and how jobs are claimed for them."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.store import leases, queues
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.leases import Lease
from gistmill_worker.keeper import Keeper
from gistmill_worker.slot import Slot
from gistmill_worker.turns import Turns
from gistmill_worker.waits import Waits

log = logging.getLogger(__name__)

_LOOKING_SECONDS = 0.025


class Pool:
    """Any thread may call it, and waits while every slot is taken."""

    def __init__(self, keeper: Keeper, waits: Waits, queue: Queue, size: int) -> None:
        self._keeper = keeper
        self._waits = waits
        self._queue: Queue = queue
        self._size = size
        self._turns = Turns(keeper.database, queue)
        is_quick = queue == "quick"
        self._free = [Slot(keeper, waits, queue, stays_warm=is_quick) for _ in range(size)]
        self._freed = threading.Condition()
        self._all_taken = threading.Event()
        self._spare = Slot(keeper, waits, queue, stays_warm=False) if is_quick else None
        self._tending = threading.Thread(target=self._tend, daemon=True)
        self._tending.start()

    def drain(self) -> int:
        """Run jobs in one slot until none is due. Returns how many."""
        count = 0
        with self._slot() as slot:
            while slot.is_ready() and (lease := self._claim_in_turn()):
                if lease.more_are_due and not count:
                    # Only one idle slot is woken at a time, so it wakes the next if more jobs wait.
                    work_queued.send(self._queue)
                count += 1
                self._run(slot, lease)
                if not lease.more_are_due:
                    break  # Any that came since has sent a wake-up.
        return count

    def run(self, job_id: str) -> bool:
        """False if the job is not due on this queue."""
        with self._slot() as slot:
            if lease := slot.is_ready() and self._claim(id=job_id):
                self._run(slot, lease)
        return bool(lease)

    def next_in_turn(self) -> str | None:
        with suppress(*OUTAGE):
            for account in self._turns.order(afresh=True):
                if job_id := queues.next_job(self._keeper.database, self._queue, account):
                    return job_id
        return None

    def close(self, deadline: float) -> None:
        """Once `stop` is set, wait until this time for running jobs to be handed back."""
        with self._freed:
            self._freed.wait_for(lambda: len(self._free) == self._size, deadline - time.monotonic())
            for slot in self._free:
                slot.close()
        self._all_taken.set()
        self._tending.join(deadline - time.monotonic())

    @contextmanager
    def _slot(self) -> Iterator[Slot]:
        with self._freed:
            self._freed.wait_for(lambda: self._free)
            # The one last used has the models loaded.
            slot = max(reversed(self._free), key=lambda own: own.has_engine)
            self._free.remove(slot)
            if self._spare and not self._free:
                self._all_taken.set()
        try:
            yield slot
        finally:
            slot.write_last_result()
            with self._freed:
                self._free.append(slot)
                self._all_taken.clear()
                self._freed.notify_all()

    def _claim(self, **wanted: str) -> Lease | None:
        seconds = self._keeper.settings.lease_seconds
        try:
            return leases.claim(self._keeper.database, self._queue, seconds, **wanted)
        except OUTAGE:
            log.warning("Cannot claim a job; trying again", exc_info=True)
            return None

    def _claim_in_turn(self) -> Lease | None:
        # An account with too many jobs waiting on the network starts no more.
        full = self._waits.full_accounts() if self._queue == "quick" else set()
        try:
            accounts = self._turns.order(afresh=bool(full))
        except OUTAGE:
            return None
        if full:
            return self._claim_among([name for name in accounts if name not in full])
        return (self._claim_among(accounts) if len(accounts) > 1 else None) or self._claim()

    def _claim_among(self, accounts: Sequence[str]) -> Lease | None:
        for account in accounts:
            if lease := self._claim(account=account):
                return lease
            self._turns.found_empty(account)
        return None

    def _run(self, slot: Slot, lease: Lease) -> None:
        with self._turns.taken(lease):
            slot.run(lease, partial(self._must_give_way, lease))

    def _must_give_way(self, lease: Lease, progress: float) -> bool:
        with suppress(*OUTAGE):
            return self._queue == "slow" and self._turns.must_give_way(lease, progress)
        return False

    def _tend(self) -> None:
        stop = self._keeper.stop
        while not stop.is_set():
            try:
                if not self._all_taken.wait(1):
                    self._turns.forget()
                elif self._spare and not stop.wait(_LOOKING_SECONDS):
                    self._let_short_jobs_past(self._spare)
                with self._freed:
                    for slot in filter(None, (*self._free, self._spare)):
                        slot.rest()
            except OUTAGE:
                stop.wait(1)
            except Exception:
                log.exception("Could not tend the slots")
                stop.wait(1)
        if self._spare:
            self._spare.close()

    def _let_short_jobs_past(self, spare: Slot) -> None:
        """Turns alone would leave each of a client's short texts behind a whole long PDF."""
        try:
            while (
                accounts := [
                    name
                    for name in self._turns.kept_waiting(self._size)
                    if name not in self._waits.full_accounts()
                ]
            ) and (lease := spare.is_ready() and self._claim_among(accounts)):
                self._run(spare, lease)
        finally:
            spare.write_last_result()
