"""The sweeper: it takes back lost jobs and wakes workers, so no message ever has to arrive."""

import logging
import threading
import time
from collections.abc import Sequence

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.database import OUTAGE, Database

log = logging.getLogger(__name__)

SWEEP_SECONDS = 1


def sweep(
    settings: Settings, database: Database, queues: Sequence[Queue], stop: threading.Event
) -> None:
    reap_from = 0.0
    while not stop.is_set():
        try:
            if time.monotonic() >= reap_from:
                leases.reap(database)
            for queue in queues:
                if leases.has_work(database, queue):
                    database.wake(queue)
        except OUTAGE:
            log.warning("Cannot reach the database; trying again")
            # Live workers could not renew either. Give them one lease to do so.
            reap_from = time.monotonic() + settings.lease_seconds
        stop.wait(SWEEP_SECONDS)
