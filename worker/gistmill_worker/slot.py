"""A worker slot: it has its engine run one job at a time, and stores the outcome."""

import logging
import shutil
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.store.leases import Lease
from gistmill_shared.store.scratch import job_folder
from gistmill_worker import messages
from gistmill_worker.engine_process import EngineDied, EngineProcess
from gistmill_worker.heartbeat import Heartbeat, Released, Run
from gistmill_worker.keeper import Keeper
from gistmill_worker.preparing import local_files, rows_needing_files, task_of
from gistmill_worker.waits import Waits

log = logging.getLogger(__name__)

# More than this is not worth fetching from the file store for a try on the quick queue.
_QUICK_BYTES = 100 * 2**20
_SPARE_BYTES = 32 * 2**20
_STOPPING_SECONDS = 6


class Slot:
    """`stays_warm` keeps an engine started even when there is no work."""

    def __init__(self, keeper: Keeper, waits: Waits, queue: Queue, *, stays_warm: bool) -> None:
        self._keeper = keeper
        self._waits = waits
        self._queue: Queue = queue
        self._stays_warm = stays_warm
        self._heartbeat = Heartbeat(keeper.settings, keeper.stop)
        self._engine: EngineProcess | None = None
        self._unwritten: Callable[[], bool] | None = None
        self._worked: float | None = None
        if stays_warm:
            self._warm_up()

    @property
    def has_engine(self) -> bool:
        return self._engine is not None

    def is_ready(self) -> bool:
        """A quick slot leaves jobs to the others while its engine starts."""
        stop = self._keeper.stop
        if self._queue == "quick" and not stop.is_set():
            engine = self._warm_up()
            if engine.fresh_memory is None:
                self._worked = time.monotonic()
                self.write_last_result()
                while not engine.has_spoken(0.2):
                    if stop.is_set():
                        return False
                # If it cannot start, the job is claimed all the same, and fails with the cause.
                with suppress(EngineDied):
                    engine.receive()
        return not stop.is_set()

    def run(self, lease: Lease, must_give_way: Callable[[float], bool]) -> None:
        """`must_give_way` is asked at each checkpoint, with the job's progress."""
        scratch = job_folder(self._keeper.settings, lease.id, lease.claim)
        self._heartbeat.run = run = Run(lease, self._warm_up())
        need = None
        try:
            verdict = self._verdict(run, scratch, must_give_way)
            if isinstance(verdict, messages.Need) and not run.interruption:
                need = verdict
            else:
                self._conclude(lease, verdict)
        except EngineDied:
            self._after_death(run)
        except Exception as error:
            self._keeper.after_fault(lease, error)
        finally:
            self._heartbeat.run = None
            self._worked = time.monotonic()
            if scratch.exists():
                shutil.rmtree(scratch, ignore_errors=True)
        if need:
            self._waits.add(lease, run.report, need)
        else:
            run.report.finish()

    def write_last_result(self) -> None:
        """Left until the engine has its next job, if one is due, so that it never waits on disk."""
        write, self._unwritten = self._unwritten, None
        if write:
            try:
                self._keeper.persist(write)
            except Exception:
                log.exception("A result could not be stored; its job will be run again")

    def rest(self) -> None:
        """Give memory back, if there has been no work for a while."""
        idle_seconds = self._keeper.settings.idle_engine_seconds
        if self._worked is None or time.monotonic() - self._worked < idle_seconds:
            return
        self._worked, engine = None, self._engine
        has_grown = engine and engine.memory() > (engine.fresh_memory or 0) + _SPARE_BYTES
        if has_grown or not self._stays_warm:
            self.close()
        if self._stays_warm:
            self._warm_up()

    def close(self) -> None:
        if self._engine:
            self._engine.close()
            self._engine = None

    def _warm_up(self) -> EngineProcess:
        if self._engine and self._engine.exit_code is not None:
            self.close()
        self._engine = self._engine or EngineProcess(self._keeper.settings)
        return self._engine

    def _verdict(
        self, run: Run, scratch: Path, must_give_way: Callable[[float], bool]
    ) -> messages.Verdict:
        lease, blobs = run.lease, self._keeper.blobs
        files = {}
        try:
            if stored := rows_needing_files(lease):
                # Fetching files may take longer than the last job's lease has left.
                self.write_last_result()
                if self._queue == "quick" and sum(row.size for row in stored) > _QUICK_BYTES:
                    return messages.NeedsSlowQueue()
                files = local_files(lease, blobs, scratch)
        except FileNotFoundError:
            return GistmillError("not_found", "The job's file has left the store. Send it again.")
        else:
            verdict = self._follow(run, task_of(lease, files, scratch), must_give_way)
            if stored and isinstance(verdict, messages.Refused | messages.Raised):
                # This raises if the store went away while the engine read, which is then the cause.
                latest = self._keeper.persist(lease.read_again)
                for row in rows_needing_files(latest or lease):
                    blobs.size(row.blob)
            return verdict
        finally:
            run.leave_engine()
            if run.interruption:
                self.close()

    def _follow(
        self, run: Run, task: messages.Task, must_give_way: Callable[[float], bool]
    ) -> messages.Verdict:
        try:
            run.engine.send(task)
            self.write_last_result()
            while not isinstance(message := run.engine.receive(), messages.EngineVerdict):
                if isinstance(message, messages.Progress | messages.Show):
                    run.report.hear(message)
                elif isinstance(message, messages.WantDerived):
                    run.engine.send(self._keeper.derived(run.lease, message))
                elif isinstance(message, messages.Keep):
                    self._keeper.keep(run.lease, message)
                    if isinstance(message, messages.KeepCheckpoint):
                        run.engine.send(must_give_way(run.report.stages.progress))
            if isinstance(message, messages.Succeeded) and message.reel:
                _require_within(task.scratch, message.reel)
        except BaseException:
            # The engine may be mid-task, and its next words must not reach another job.
            run.leave_engine()
            self.close()
            raise
        return message

    def _conclude(self, lease: Lease, verdict: messages.Verdict) -> None:
        keeper, job = self._keeper, {"job": lease.id}
        match verdict:
            case messages.Succeeded(result=result, reel=reel):
                if reel:
                    keeper.store(reel, lease.save_reel)
                self._unwritten = partial(lease.succeed, result)
            case messages.NeedsSlowQueue():
                log.info("Job moved to the slow queue", extra=job)
                keeper.persist(partial(lease.hand_back, "slow"))
            case messages.GaveWay():
                log.info("Job paused to let another through", extra=job)
                keeper.persist(lease.give_way)
            case messages.Refused(code, message, retry_after, trace):
                if trace:
                    log.info(
                        "The engine refused a job", extra=job | {"code": code, "traceback": trace}
                    )
                keeper.fail(lease, GistmillError(code, message, retry_after))
            case messages.Raised(kind, trace):
                log.error("The engine failed", extra=job | {"error": kind, "traceback": trace})
                cause = f"The engine raised {kind}. The worker's log has more."
                keeper.fail(lease, GistmillError("crashed", cause))
            case messages.StorageFailed():
                keeper.wait_for_storage(lease)
            case GistmillError():
                keeper.fail(lease, verdict)
            case _:  # It was interrupted just as it came to need the network.
                keeper.persist(partial(lease.hand_back, self._queue))

    def _after_death(self, run: Run) -> None:
        keeper, lease, code = self._keeper, run.lease, run.engine.exit_code or 0
        if run.interruption and not isinstance(run.interruption, Released):
            self._conclude(lease, run.interruption)
        # A service manager may signal every process at once, and this one a moment later.
        elif run.interruption or (code == -signal.SIGTERM and keeper.stop.wait(_STOPPING_SECONDS)):
            keeper.persist(partial(lease.hand_back, self._queue))
        else:
            how = f"signal {-code}: {signal.strsignal(-code)}" if code < 0 else f"exit code {code}"
            log.warning("The engine process died (%s)", how, extra={"job": lease.id})
            keeper.persist(partial(lease.crash, f"the engine process died ({how})"))


def _require_within(scratch: Path, file: Path) -> None:
    """The engine may offer only its own job's files for keeping."""
    if not file.resolve().is_relative_to(scratch.resolve()):
        raise ValueError("The engine named a file outside its scratch folder")
