"""Counts for the metrics. Every process adds its own to one table, so the totals are right."""

import atexit
import threading
import time
from bisect import bisect_left
from collections import defaultdict
from functools import cache

from sqlalchemy import select

from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.tables import counters

# Each counter's label, and what it counts.
COUNTERS = {
    "jobs_ended": ("status", "Jobs that ended."),
    "job_failures": ("code", "Jobs that failed."),
    "webhook_deliveries": ("outcome", "Attempts to send a webhook."),
    "requests_refused": ("code", "Requests that were refused."),
    "clock_corrections": ("kind", "Deadlines moved because the database's clock was set back."),
}
STAGE_BUCKETS = (0.01, 0.1, 1, 10, 60, 600, 3600, float("inf"))
_FLUSH_SECONDS = 1


class Tally:
    """Gathers counts in memory and writes them a moment later, off every job's path."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._pending: defaultdict[tuple[str, str], float] = defaultdict(float)
        self._lock = threading.Lock()
        self._has_pending = threading.Event()
        threading.Thread(target=self._flush_forever, daemon=True).start()
        atexit.register(self.flush)

    def count(self, name: str, label: str, amount: float = 1) -> None:
        with self._lock:
            self._pending[name, label] += amount
        self._has_pending.set()

    def time_stage(self, stage: str, seconds: float) -> None:
        self.count("stage_seconds", stage, seconds)
        self.count(f"stage_bucket_{bisect_left(STAGE_BUCKETS, seconds)}", stage)

    def flush(self) -> None:
        with self._lock:
            pending, self._pending = self._pending, defaultdict(float)
        if not pending:
            return
        new = self._database.upsert(counters)
        add = new.on_conflict_do_update(
            index_elements=["name", "label"], set_={"value": counters.c.value + new.excluded.value}
        )
        # Sorted, so that two processes lock rows in the same order.
        rows = [
            {"name": n, "label": label, "value": pending[n, label]} for n, label in sorted(pending)
        ]
        try:
            with self._database.write() as connection:
                connection.execute(add, rows)
        except OUTAGE:
            for key, amount in pending.items():
                self.count(*key, amount)

    def _flush_forever(self) -> None:
        while self._has_pending.wait():
            time.sleep(_FLUSH_SECONDS)
            self._has_pending.clear()
            self.flush()


@cache
def tally(database: Database) -> Tally:
    return Tally(database)


def totals(database: Database) -> dict[tuple[str, str], float]:
    tally(database).flush()
    with database.read() as connection:
        return {(row.name, row.label): row.value for row in connection.execute(select(counters))}
