"""A worker slot: it claims one job at a time, has its engine run it, and stores the outcome."""

import json
import logging
import shutil
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import Row

from gistmill_engine.context import Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.counters import tally
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.file_removal import remove_if_unused
from gistmill_shared.store.leases import Lease
from gistmill_shared.store.scratch import job_folder
from gistmill_worker import messages
from gistmill_worker.engine_process import EngineDied, EngineProcess
from gistmill_worker.heartbeat import Heartbeat, Released, Run

log = logging.getLogger(__name__)

# For failures that say they may pass, such as a web server's 503.
MAX_ATTEMPTS = 4
# For a full disk or a file store that is away. Each wait is twice the last: nine hours in all.
MAX_STORAGE_ATTEMPTS = 15
# More than this is not worth fetching from the file store for a try on the quick queue.
_QUICK_BYTES = 100 * 2**20
_SPARE_BYTES = 32 * 2**20
_STOPPING_SECONDS = 6


def _needs_file(lease: Lease, source: Row[*tuple[Any, ...]]) -> bool:
    """Once a source has been read, only a reel needs its file."""
    return bool(source.blob) and (
        source.content is None
        or source.is_outdated
        or "reel" in json.loads(lease.job.options).get("include", ())
    )


def _require_within(scratch: Path, file: Path) -> None:
    """The engine may offer only its own job's files for keeping."""
    if not file.resolve().is_relative_to(scratch.resolve()):
        raise ValueError("The engine named a file outside its scratch folder")


class Slot:
    def __init__(
        self, settings: Settings, database: Database, queue: Queue, stop: threading.Event
    ) -> None:
        self._settings = settings
        self._database = database
        self._blobs = Blobs(settings, database)
        self._queue: Queue = queue
        self._stop = stop
        self._heartbeat = Heartbeat(settings, stop)
        self._engine: EngineProcess | None = None
        self._last_account = ""
        self._unwritten: Callable[[], bool] | None = None

    def work(self, wait: Callable[[], object]) -> None:
        """Run jobs until none has come for a while. `wait` returns when one may have."""
        worked = time.monotonic()
        while not self._stop.is_set():
            if self._run_due_jobs():
                worked = time.monotonic()
            elif time.monotonic() - worked > self._settings.idle_engine_seconds:
                self._give_memory_back()
                return
            wait()

    def warm_up(self) -> EngineProcess:
        if self._engine and self._engine.exit_code is not None:
            self.close()
        self._engine = self._engine or EngineProcess(self._settings)
        return self._engine

    def close(self) -> None:
        if self._engine:
            self._engine.close()
            self._engine = None

    def _give_memory_back(self) -> None:
        if self._queue == "slow":
            self.close()
        elif self._engine and self._engine.fresh_memory:
            if self._engine.memory() > self._engine.fresh_memory + _SPARE_BYTES:
                self.close()
            self.warm_up()

    def _run_due_jobs(self) -> bool:
        """False if there was none."""
        ran = False
        while self._is_ready() and (lease := self._claim()):
            if lease.more_are_due and not ran:
                # Only one idle slot is woken at a time, so it wakes the next if more jobs wait.
                work_queued.send(self._queue)
            ran = True
            self._run(lease)
            if not lease.more_are_due:
                break  # Any that came since has sent a wake-up.
        self._write_last_result()
        return ran

    def _is_ready(self) -> bool:
        """A quick slot leaves jobs to the others while its engine starts."""
        if self._queue == "quick" and not self._stop.is_set():
            engine = self.warm_up()
            if engine.fresh_memory is None:
                self._write_last_result()
                while not engine.has_spoken(0.2):
                    if self._stop.is_set():
                        return False
                # If it cannot start, the job is claimed all the same, and fails with the cause.
                with suppress(EngineDied):
                    engine.receive()
        return not self._stop.is_set()

    def _claim(self) -> Lease | None:
        seconds = self._settings.lease_seconds
        try:
            return leases.claim(self._database, self._queue, seconds, self._last_account)
        except OUTAGE:
            return None

    def _run(self, lease: Lease) -> None:
        self._last_account = lease.job.account
        scratch = job_folder(self._settings, lease.job.id, lease.job.claim)
        self._heartbeat.run = run = Run(lease, self.warm_up())
        try:
            try:
                self._conclude(lease, self._verdict(run, scratch))
            except OSError as error:
                log.warning("The file store failed: %s", error, extra={"job": lease.job.id})
                self._conclude(lease, messages.StorageFailed())
        except EngineDied:
            self._after_death(run)
        except Exception as error:
            log.exception("A worker slot failed", extra={"job": lease.job.id})
            self._persist(partial(lease.crash, f"its worker raised {type(error).__name__}"))
        finally:
            self._heartbeat.run = None
            if scratch.exists():
                shutil.rmtree(scratch, ignore_errors=True)
        for stage, seconds in run.stages.finish(time.monotonic()).items():
            tally(self._database).time_stage(stage, seconds)

    def _verdict(self, run: Run, scratch: Path) -> messages.Verdict:
        lease = run.lease
        try:
            if sizes := [row.size for row in lease.sources if _needs_file(lease, row)]:
                # Fetching files may take longer than the last job's lease has left.
                self._write_last_result()
                if self._queue == "quick" and sum(sizes) > _QUICK_BYTES:
                    return messages.NeedsSlowQueue()
            task = self._task(lease, scratch)
        except FileNotFoundError:
            return GistmillError("not_found", "The job's file has left the store. Send it again.")
        else:
            verdict = self._follow(run, task)
            if isinstance(verdict, messages.Refused | messages.Raised):
                # This raises if the store went away while the engine read, which is then the cause.
                for row in lease.sources:
                    if _needs_file(lease, row):
                        self._blobs.size(row.blob)
            return verdict
        finally:
            run.leave_engine()
            if run.interruption:
                self.close()

    def _follow(self, run: Run, task: messages.Task) -> messages.Verdict:
        try:
            run.engine.send(task)
            self._write_last_result()
            while not isinstance(message := run.engine.receive(), messages.EngineVerdict):
                if isinstance(message, messages.Progress):
                    run.stages.report(message.stage, message.fraction, message.at)
                elif isinstance(message, messages.WantDerived):
                    run.engine.send(self._derived(run.lease, message))
                elif not isinstance(message, messages.Ready):
                    self._keep(run.lease, message, task.scratch)
            if isinstance(message, messages.Succeeded) and message.reel:
                _require_within(task.scratch, message.reel)
        except BaseException:
            # The engine may be mid-task, and its next words must not reach another job.
            run.leave_engine()
            self.close()
            raise
        return message

    def _task(self, lease: Lease, scratch: Path) -> messages.Task:
        sources = [
            Source(
                name=row.name,
                text=row.text,
                title=row.title,
                url=row.url,
                file=self._blobs.local_file(row.blob, scratch) if _needs_file(lease, row) else None,
                position=row.position,
                checkpoint=row.checkpoint,
                speaker_names=row.speaker_names and json.loads(row.speaker_names),
            )
            for row in lease.sources
        ]
        documents = [row.content for row in lease.sources]
        outdated = [row.position for row in lease.sources if row.is_outdated]
        is_slow = self._queue == "slow"
        return messages.Task(
            sources, documents, outdated, lease.job.options, lease.job.password, scratch, is_slow
        )

    def _derived(self, lease: Lease, wanted: messages.WantDerived) -> bytes | None:
        """Whatever is derived can be made again, so an outage need not be waited out."""
        try:
            return lease.derived(wanted.position, wanted.name)
        except OUTAGE:
            return None

    def _keep(self, lease: Lease, message: messages.Keep, scratch: Path) -> None:
        match message:
            case messages.KeepRecording(position=position, file=file):
                _require_within(scratch, file)
                self._store(file, partial(lease.save_recording, position))
            case messages.KeepCheckpoint(position=position, checkpoint=checkpoint):
                self._persist(partial(lease.save_checkpoint, position, checkpoint))
            case messages.KeepDocument(position, document, title, read_with):
                self._persist(partial(lease.save_document, position, document, title, read_with))
            case messages.KeepDerived(position, name, data):
                self._persist(partial(lease.save_derived, position, name, data))

    def _store(self, file: Path, refer_to: Callable[[str, int], bool]) -> None:
        blob = self._blobs.put(file)
        if not self._persist(partial(refer_to, blob, file.stat().st_size)):
            # An earlier try may have been committed though its answer was lost.
            with suppress(*OUTAGE):
                remove_if_unused(self._database, self._blobs, [blob])

    def _conclude(self, lease: Lease, verdict: messages.Verdict) -> None:
        job = {"job": lease.job.id}
        match verdict:
            case messages.Succeeded(result=result, reel=reel):
                if reel:
                    self._store(reel, lease.save_reel)
                self._unwritten = partial(lease.succeed, result)
            case messages.NeedsSlowQueue():
                log.info("Job moved to the slow queue", extra=job)
                self._persist(partial(lease.hand_back, "slow"))
            case messages.Refused(code, message, retry_after, trace):
                if trace:
                    log.info(
                        "The engine refused a job", extra=job | {"code": code, "traceback": trace}
                    )
                self._conclude(lease, GistmillError(code, message, retry_after))
            case messages.Raised(kind, trace):
                log.error("The engine failed", extra=job | {"error": kind, "traceback": trace})
                cause = f"The engine raised {kind}. The worker's log has more."
                self._conclude(lease, GistmillError("crashed", cause))
            case messages.StorageFailed() if lease.job.attempts < MAX_STORAGE_ATTEMPTS:
                log.warning("Job postponed: the disk is full or the file store away", extra=job)
                self._persist(partial(lease.postpone, 2**lease.job.attempts))
            case messages.StorageFailed():
                cause = "The disk stayed full, or the file store away. Retry once it is mended."
                self._conclude(lease, GistmillError("unavailable", cause))
            case GistmillError(retry_after=delay) if delay and lease.job.attempts < MAX_ATTEMPTS:
                log.info("Job postponed", extra=job | {"code": verdict.code})
                self._persist(partial(lease.postpone, delay))
            case GistmillError(code=code, message=message):
                self._persist(partial(lease.fail, GistmillError(code, storable(message))))

    def _after_death(self, run: Run) -> None:
        lease, code = run.lease, run.engine.exit_code or 0
        if run.interruption and not isinstance(run.interruption, Released):
            self._conclude(lease, run.interruption)
        # A service manager may signal every process at once, and this one a moment later.
        elif run.interruption or (code == -signal.SIGTERM and self._stop.wait(_STOPPING_SECONDS)):
            self._persist(partial(lease.hand_back, self._queue))
        else:
            how = f"signal {-code}: {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
            log.warning("The engine process died (%s)", how, extra={"job": lease.job.id})
            self._persist(partial(lease.crash, f"the engine process died ({how})"))

    def _write_last_result(self) -> None:
        """Left until the engine has its next job, if one is due, so that it never waits on disk."""
        write, self._unwritten = self._unwritten, None
        if write:
            try:
                self._persist(write)
            except Exception:
                log.exception("A result could not be stored; its job will be run again")

    def _persist(self, write: Callable[[], bool]) -> bool:
        """Write through a database outage, so that finished work is not thrown away."""
        while True:
            try:
                return write()
            except OUTAGE:
                log.warning("Cannot write to the database; trying again")
                if self._stop.wait(0.5):
                    return False
