"""Embedded mode: the slots, the sweeper and the webhook sender as threads of `gistmill serve`.

Slots only wait, and the work is done in their engine processes. Keeping them here leaves SQLite
with one writing process, and makes waking a slot or a client a function call.
"""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.events import work_queued
from gistmill_worker.worker import Worker


@contextmanager
def local_workers(settings: Settings, database: Database) -> Iterator[None]:
    """The caller must be the only server of this data folder."""
    with suppress(*OUTAGE):  # On a full disk the leases run out instead.
        leases.reap(database, unexpired_too=True)
    sizes: dict[Queue, int] = {
        "quick": settings.quick_workers,
        "slow": settings.slow_workers,
        "webhooks": 1,
    }
    with closing(Worker(settings, database, sizes)) as worker, work_queued.connected(worker.wake):
        worker.start_sweeping()
        yield
