"""Embedded mode: the slots, the sweeper and the webhook sender as threads of `gistmill serve`.

Slots only wait, and the work is done in their engine processes. Keeping them here leaves SQLite
with one writing process, and makes waking a slot or a client a function call.
"""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.events import work_queued
from gistmill_worker.slot import Slot
from gistmill_worker.sweeper import start_sweeping

log = logging.getLogger(__name__)

_STOPPING_SECONDS = 4


class _Wakeup:
    """Each one sent wakes one waiter, or the next to wait."""

    def __init__(self) -> None:
        self._pending: queue.Queue[bool] = queue.Queue(maxsize=1)

    def send(self) -> None:
        with suppress(queue.Full):
            self._pending.put_nowait(True)

    def wait(self) -> bool:
        try:
            return self._pending.get(timeout=1)
        except queue.Empty:
            return False


@contextmanager
def local_workers(settings: Settings, database: Database) -> Iterator[None]:
    """The caller must be the only server of this data folder."""
    stop = threading.Event()
    wakeups: dict[Queue, _Wakeup] = {"quick": _Wakeup(), "slow": _Wakeup(), "webhooks": _Wakeup()}

    def sleep(wakeup: _Wakeup) -> bool:
        while not (stop.is_set() or wakeup.wait()):
            pass
        return not stop.is_set()

    def attend(work: Callable[[Callable[[], bool]], None], wakeup: _Wakeup) -> None:
        while not stop.is_set():
            try:
                work(wakeup.wait)
            except Exception:
                log.exception("A worker failed; starting it again")
                stop.wait(1)
            sleep(wakeup)

    def run_slot(name: Queue) -> None:
        slot = Slot(settings, database, name, stop)
        attend(slot.work, wakeups[name])
        slot.close()

    def run_webhook_sender() -> None:
        if sleep(wakeups["webhooks"]):
            # Not before it is needed: its HTTP client costs start-up time and memory.
            from gistmill_worker.webhook_sender import WebhookSender

            attend(WebhookSender(settings, database, stop).work, wakeups["webhooks"])

    work_queued.connect(lambda name: wakeups[name].send())
    with suppress(*OUTAGE):  # On a full disk the leases run out instead.
        leases.reap(database, unexpired_too=True)
    targets = [
        *[partial(run_slot, "quick")] * settings.quick_workers,
        *[partial(run_slot, "slow")] * settings.slow_workers,
        partial(run_webhook_sender),
    ]
    threads = [threading.Thread(target=target, daemon=True) for target in targets]
    for thread in threads:
        thread.start()
    start_sweeping(settings, database, list(wakeups), stop)
    try:
        yield
    finally:
        stop.set()
        deadline = time.monotonic() + _STOPPING_SECONDS
        for thread in threads:
            thread.join(deadline - time.monotonic())
