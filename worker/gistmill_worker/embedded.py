"""Embedded mode: the slots, the sweeper and the courier as threads of `gistmill serve`.

Slots only wait, and the work is done in their engine processes. Keeping them here leaves SQLite
with one writing process, and makes waking a slot or a client a function call.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.database import Database
from gistmill_worker.courier import Courier
from gistmill_worker.slot import Slot
from gistmill_worker.sweeper import sweep

log = logging.getLogger(__name__)


@contextmanager
def local_workers(settings: Settings, database: Database) -> Iterator[None]:
    """The caller must be the only server of this data folder."""
    stop = threading.Event()
    courier = Courier(settings, database, stop)
    counts: dict[Queue, int] = {"quick": settings.quick_workers, "slow": settings.slow_workers}
    bells = {queue: threading.Event() for queue in counts}

    def wake(queue: Queue) -> None:
        (courier.wake if queue == "webhooks" else bells[queue].set)()

    def work(queue: Queue) -> None:
        slot = Slot(settings, database, queue, stop)
        if queue == "quick":
            slot.warm_up()
        while not stop.is_set():
            bells[queue].clear()
            try:
                while not stop.is_set() and slot.run_next():
                    pass
            except Exception:
                log.exception("A worker slot failed; its job will be run again")
            if not stop.is_set():
                bells[queue].wait()
        bells[queue].set()
        slot.close()

    database.wake = wake
    leases.reap(database, unexpired_too=True)
    targets = [partial(work, queue) for queue, count in counts.items() for _ in range(count)]
    targets += [
        partial(courier.run),
        partial(sweep, settings, database, (*counts, "webhooks"), stop),
    ]
    threads = [threading.Thread(target=target, daemon=True) for target in targets]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        courier.wake()
        for bell in bells.values():
            bell.set()
        for thread in threads:
            thread.join()
