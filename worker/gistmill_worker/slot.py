"""A worker slot: it claims one job at a time and holds its lease while the engine runs it."""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gistmill_engine.context import Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.leases import Lease
from gistmill_worker import messages
from gistmill_worker.engine_process import EngineDied, EngineProcess

log = logging.getLogger(__name__)

# A job still running after this long gives up its place on the quick queue.
QUICK_SECONDS = 10
HEARTBEAT_SECONDS = 0.5
# For failures that say they may pass, such as a web server's 503.
MAX_ATTEMPTS = 4


class Slot:
    def __init__(
        self, settings: Settings, database: Database, queue: Queue, stop: threading.Event
    ) -> None:
        self._settings = settings
        self._database = database
        self._blobs = Blobs(settings)
        self._queue = queue
        self._stop = stop
        self._engine: EngineProcess | None = None

    def warm_up(self) -> EngineProcess:
        if self._engine and not self._engine.is_alive:
            self.close()
        self._engine = self._engine or EngineProcess(self._settings)
        return self._engine

    def close(self) -> None:
        if self._engine:
            self._engine.kill()
            self._engine = None

    def run_next(self) -> bool:
        """Run the next due job. False if there was none."""
        lease = leases.claim(self._database, self._queue, self._settings.lease_seconds)
        if lease is None:
            return False
        scratch = self._settings.scratch_dir / f"{lease.job_id}.{lease.claim}"
        try:
            self._run(lease, scratch)
        except EngineDied:
            log.warning("The engine process died during %s", lease.job_id)
            self.close()
            self._persist(partial(lease.crash, "the engine process died each time"))
        except BaseException:
            # The engine may be mid-task, and its next words must not reach another job.
            self.close()
            raise
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        return True

    def _run(self, lease: Lease, scratch: Path) -> None:
        engine = self.warm_up()
        engine.send(self._task(lease, scratch))
        started = renewed = time.monotonic()
        interval = min(HEARTBEAT_SECONDS, lease.seconds / 4)
        progress = messages.Progress("reading", 0)
        while True:
            message = engine.receive(interval)
            if isinstance(message, messages.Verdict):
                self._conclude(lease, message)
                return
            if isinstance(message, messages.Progress):
                progress = message
            elif message:
                self._keep(lease, message)
            if time.monotonic() - renewed >= interval:
                renewed = time.monotonic()
                verdict = self._limit_reached(engine, renewed - started)
                if verdict or self._stop.is_set() or not self._renew(lease, progress):
                    self.close()
                    if verdict:
                        self._conclude(lease, verdict)
                    else:
                        lease.hand_back(self._queue)
                    return

    def _task(self, lease: Lease, scratch: Path) -> messages.Task:
        sources = [
            Source(
                name=row.name,
                text=row.text,
                title=row.title,
                url=row.url,
                file=row.blob and self._blobs.local_file(row.blob, scratch),
                position=row.position,
                checkpoint=row.checkpoint,
            )
            for row in lease.sources
        ]
        documents = [row.document for row in lease.sources]
        return messages.Task(
            sources, documents, lease.options, lease.password, scratch, self._queue == "slow"
        )

    def _limit_reached(self, engine: EngineProcess, seconds: float) -> messages.Verdict | None:
        if seconds > self._settings.job_timeout_seconds:
            return GistmillError("timeout", "The job ran past GISTMILL_JOB_TIMEOUT_SECONDS.")
        if engine.memory() > self._settings.job_memory_bytes:
            return GistmillError("too_large", "The job needs more than GISTMILL_JOB_MEMORY_BYTES.")
        if self._queue == "quick" and seconds > QUICK_SECONDS:
            return messages.NeedsSlowQueue()
        return None

    def _renew(self, lease: Lease, progress: messages.Progress) -> bool:
        try:
            return lease.renew(progress.stage, round(min(progress.fraction, 0.99), 3))
        except OUTAGE:
            return True

    def _keep(
        self,
        lease: Lease,
        message: messages.KeepRecording | messages.KeepCheckpoint | messages.KeepDocument,
    ) -> None:
        save = partial(lease.save_source, message.position)
        match message:
            case messages.KeepRecording(file=file):
                blob = self._blobs.put(file)
                if not self._persist(partial(save, blob=blob, size=file.stat().st_size)):
                    self._blobs.delete(blob)
            case messages.KeepCheckpoint(checkpoint=checkpoint):
                self._persist(partial(save, checkpoint=checkpoint))
            case messages.KeepDocument(document=document):
                self._persist(partial(save, document=document, checkpoint=None))

    def _conclude(self, lease: Lease, verdict: messages.Verdict) -> None:
        match verdict:
            case messages.Succeeded(result=result, reel=file):
                reel = self._blobs.put(file) if file else None
                if not self._persist(partial(lease.succeed, result, reel)) and reel:
                    self._blobs.delete(reel)
            case messages.NeedsSlowQueue():
                self._persist(partial(lease.hand_back, "slow"))
            case GistmillError(retry_after=delay) if delay and lease.attempts < MAX_ATTEMPTS:
                self._persist(partial(lease.postpone, delay))
            case GistmillError(code=code, message=message):
                self._persist(partial(lease.fail, GistmillError(code, storable(message))))

    def _persist(self, write: Callable[[], bool]) -> bool:
        """Write through a database outage, so that finished work is not thrown away."""
        while True:
            try:
                return write()
            except OUTAGE:
                log.warning("Cannot write to the database; trying again")
                if self._stop.wait(0.5):
                    raise
