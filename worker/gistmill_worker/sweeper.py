"""The sweeper: it takes back lost jobs and wakes workers, so no message ever has to arrive.

It also removes what is left over or past its time. Any number may run at once.
"""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases, quotas, retention, scratch
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.clock import correct_for_clock
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.file_removal import STRAY_SECONDS, remove_noted, remove_strays
from gistmill_shared.store.queues import has_work
from gistmill_shared.store.search import index_settled

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1
SCRATCH_SECONDS = 5
CLOCK_SECONDS = 3


def start_sweeping(
    settings: Settings, database: Database, queues: Sequence[Queue], stop: threading.Event
) -> None:
    """For a process that works on `queues`. With none, it tends only this machine's scratch."""
    chores: list[tuple[Callable[[], None], float]] = [
        (partial(scratch.remove_abandoned, settings, database), SCRATCH_SECONDS)
    ]
    if queues:
        chores.append((_Sweep(settings, database, queues), SWEEP_SECONDS))
        chores.append((partial(correct_for_clock, database), CLOCK_SECONDS))
    if "quick" in queues:
        blobs = Blobs(settings, database)
        remove_expired = partial(retention.remove_expired, settings, database, blobs)
        chores.append((partial(quotas.settle_charges, database), SWEEP_SECONDS))
        chores.append((remove_expired, retention.period(settings)))
        chores.append((partial(index_settled, database), SCRATCH_SECONDS))
        chores.append((database.tend, SWEEP_SECONDS))
        chores.append((partial(remove_noted, database, blobs), SCRATCH_SECONDS))
        chores.append((partial(remove_strays, database, blobs), STRAY_SECONDS))
    # A thread each, so that listing a large bucket never keeps a lost job waiting.
    for chore, seconds in chores:
        repeat(chore, seconds, stop)


def repeat(chore: Callable[[], None], seconds: float, stop: threading.Event) -> None:
    threading.Thread(target=_repeat, args=(chore, seconds, stop), daemon=True).start()


def _repeat(chore: Callable[[], None], seconds: float, stop: threading.Event) -> None:
    has_failed = False
    while not stop.is_set():
        try:
            chore()
            has_failed = False
        except OUTAGE:
            log.warning("Cannot use the database; trying again", exc_info=not has_failed)
            has_failed = True
        except Exception:
            log.exception("The sweeper failed; trying again")
        stop.wait(seconds)


class _Sweep:
    def __init__(self, settings: Settings, database: Database, queues: Sequence[Queue]) -> None:
        self._lease_seconds = settings.lease_seconds
        self._database = database
        self._queues = queues
        self._looked = time.time()
        self._reap_from = 0.0

    def __call__(self) -> None:
        try:
            for queue in self._queues:
                if has_work(self._database, queue):
                    work_queued.send(queue)
            # The wall clock, since it alone runs on while a laptop sleeps.
            if time.time() - self._looked > SWEEP_SECONDS + self._lease_seconds / 2:
                self._spare_leases()
            if time.monotonic() >= self._reap_from:
                leases.reap(self._database)
        except OUTAGE:
            self._spare_leases()
            raise
        finally:
            self._looked = time.time()

    def _spare_leases(self) -> None:
        """What held this thread up may have kept live workers from renewing. Give them a lease."""
        self._reap_from = time.monotonic() + self._lease_seconds
