"""Everything that works on some queues in one process, whatever it is that wakes it."""

import logging
import queue
import threading
import time
from collections.abc import Mapping
from contextlib import suppress

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import Database
from gistmill_worker.keeper import Keeper
from gistmill_worker.pool import Pool
from gistmill_worker.sweeper import start_sweeping
from gistmill_worker.waits import Waits

log = logging.getLogger(__name__)

_STOPPING_SECONDS = 4


class Wakeup:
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


class Worker:
    """It has `sizes` slots for each queue, and a thread for each that works when woken."""

    def __init__(self, settings: Settings, database: Database, sizes: Mapping[Queue, int]) -> None:
        self.stop = threading.Event()
        self._keeper = Keeper(settings, database, self.stop)
        self._waits = Waits(self._keeper)
        self._wakeups = {name: Wakeup() for name in sizes}
        self.pools = {
            name: Pool(self._keeper, self._waits, name, size)
            for name, size in sizes.items()
            if name != "webhooks"
        }
        for name in self.pools:
            for _ in range(sizes[name]):
                threading.Thread(target=self._attend, args=[name], daemon=True).start()
        self._sending = threading.Thread(target=self._attend, args=["webhooks"], daemon=True)
        if "webhooks" in sizes:
            self._sending.start()

    def start_sweeping(self) -> None:
        start_sweeping(self._keeper.settings, self._keeper.database, [*self._wakeups], self.stop)

    def wake(self, name: Queue) -> bool:
        """False if it does not work on that queue."""
        if wakeup := self._wakeups.get(name):
            wakeup.send()
        return wakeup is not None

    def close(self) -> None:
        """Hand back the jobs that are running."""
        self.stop.set()
        deadline = time.monotonic() + _STOPPING_SECONDS
        self._waits.close(deadline)
        for pool in self.pools.values():
            pool.close(deadline)
        if self._sending.is_alive():
            self._sending.join(deadline - time.monotonic())

    def _attend(self, name: Queue) -> None:
        wakeup = self._wakeups[name]
        while not self.stop.is_set():
            try:
                if not wakeup.wait():
                    continue
                if name == "webhooks":
                    # Not before it is needed: its HTTP client costs start-up time and memory.
                    from gistmill_worker.webhook_sender import WebhookSender

                    keeper = self._keeper
                    WebhookSender(keeper.settings, keeper.database, self.stop).work(wakeup.wait)
                else:
                    self.pools[name].drain()
            except Exception:
                log.exception("A worker failed; starting it again")
                self.stop.wait(1)
