"""The thread beside each slot that renews its lease and stops a job that must not go on.

It is apart from the slot because the slot may be held up for minutes, copying a large file.
"""

import logging
import threading
import time
from contextlib import suppress

from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.leases import Lease
from gistmill_worker.engine_process import EngineProcess
from gistmill_worker.messages import NeedsSlowQueue
from gistmill_worker.report import Report

log = logging.getLogger(__name__)

# A job still running after this long gives up its place on the quick queue.
QUICK_SECONDS = 10
HEARTBEAT_SECONDS = 0.5


class Released:
    """The job is no longer this slot's: it was canceled, deleted, taken back or handed back."""


Interruption = GistmillError | NeedsSlowQueue | Released


def timed_out(settings: Settings) -> GistmillError:
    limit = settings.job_timeout_seconds
    message = f"The job ran for over {limit:,.0f} s (GISTMILL_JOB_TIMEOUT_SECONDS)."
    return GistmillError("timeout", message)


class Run:
    """One job in one slot."""

    def __init__(self, lease: Lease, engine: EngineProcess) -> None:
        self.lease = lease
        self.engine = engine
        self.report = Report(lease)
        self.started = time.monotonic()
        self.interruption: Interruption | None = None
        self._needs_engine = True
        self._lock = threading.Lock()

    def interrupt(self, reason: Interruption) -> bool:
        """False if it is too late, for the engine may have gone on to another job."""
        with self._lock:
            if not self._needs_engine or self.interruption:
                return False
            self.interruption = reason
            self.engine.kill()
            return True

    def leave_engine(self) -> None:
        with self._lock:
            self._needs_engine = False


class Heartbeat:
    def __init__(self, settings: Settings, stop: threading.Event) -> None:
        self.run: Run | None = None
        self._settings = settings
        self._stop = stop
        self._interval = min(HEARTBEAT_SECONDS, settings.lease_seconds / 4)
        threading.Thread(target=self._beat, daemon=True).start()

    def _beat(self) -> None:
        while True:
            time.sleep(self._interval)
            if run := self.run:
                try:
                    # The job carries on through an outage, and its lease is renewed afterwards.
                    with suppress(*OUTAGE):
                        self._check(run)
                except Exception:
                    log.exception("Could not check on a job", extra={"job": run.lease.id})

    def _check(self, run: Run) -> None:
        seconds = time.monotonic() - run.started
        # A job that has only just begun is likely to end by itself before the next look.
        if seconds > self._interval:
            if self._stop.is_set() and run.interrupt(Released()):
                run.lease.hand_back(run.lease.queue)
                log.info("Job handed back", extra={"job": run.lease.id})
            elif limit := self._limit_reached(run, seconds):
                run.interrupt(limit)
            elif run.engine.exit_code is not None:
                # A process that it forked would otherwise keep the slot waiting for an answer.
                run.engine.kill()
        if not run.lease.renew(run.report.standing):
            run.interrupt(Released())

    def _limit_reached(self, run: Run, seconds: float) -> Interruption | None:
        if seconds > self._settings.job_timeout_seconds:
            return timed_out(self._settings)
        if run.engine.memory() > (limit := self._settings.job_memory_bytes):
            message = f"The job needs over {limit:,} bytes of memory (GISTMILL_JOB_MEMORY_BYTES)."
            return GistmillError("too_large", message)
        if run.lease.queue == "quick" and seconds > QUICK_SECONDS:
            return NeedsSlowQueue()
        return None
