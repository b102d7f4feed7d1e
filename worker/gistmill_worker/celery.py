"""The Celery application: `celery -A gistmill_worker.celery`. Each of its threads takes a slot."""

import logging
import os
import signal
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from celery import signals

from gistmill_shared.logs import start_logging
from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import load_settings
from gistmill_worker.broker import NEXT, celery_app
from gistmill_worker.publisher import TASKS, Publisher
from gistmill_worker.stopping import set_from_handler

if TYPE_CHECKING:
    from gistmill_worker.worker import Worker

log = logging.getLogger(__name__)

_STOPPING_SECONDS = 8
# In a burst of quick jobs, looking a few more times costs less than another task does.
_LINGERING_SECONDS = (0.002, 0.004, 0.008, 0.008)
# The sender gathers webhooks for this long, so its worker has no use for more tasks meanwhile.
_GATHERING_SECONDS = 0.05

settings = load_settings()
app = celery_app(settings)


@dataclass
class _Process:
    worker: "Worker"
    publisher: Publisher


_this: _Process


@app.task(name=TASKS["quick"])  # type: ignore[untyped-decorator]
def quick_jobs() -> int:
    """Run quick jobs until none is due. Returns how many."""
    pool = _this.worker.pools["quick"]
    count, misses = pool.drain(), 0
    while count > 1 and misses < len(_LINGERING_SECONDS):
        time.sleep(_LINGERING_SECONDS[misses])
        more = pool.drain()
        count, misses = count + more, 0 if more else misses + 1
    return count


@app.task(name=TASKS["slow"])  # type: ignore[untyped-decorator]
def slow_job(job_id: str, *, is_next: bool = False) -> str:
    """Redis knows nothing of turns. If it is another job's, this task is traded for one of its.

    The other's own task is traded in its turn, so there are always as many tasks as jobs.
    """
    pool = _this.worker.pools["slow"]
    if (is_next or pool.next_in_turn() == job_id) and pool.run(job_id):
        return "ran"
    if not _this.worker.stop.is_set() and (other := pool.next_in_turn()):
        _this.publisher.send_next(other)
        return f"gave its turn to {other}"
    return "found nothing due"


@app.task(name=TASKS["webhooks"])  # type: ignore[untyped-decorator]
def webhooks() -> None:
    """Wake the sender. While every slot is busy this waits, and the sweeper wakes it instead."""
    _this.worker.wake("webhooks")
    if not _this.worker.pools:
        time.sleep(_GATHERING_SECONDS)


@signals.celeryd_after_setup.connect  # type: ignore[untyped-decorator]
def _start(instance: Any, **_: object) -> None:
    # Celery's other commands need none of these.
    from gistmill_shared.garbage_collection import spare_collections
    from gistmill_shared.store.database import Database
    from gistmill_worker.sweeper import SWEEP_SECONDS, repeat
    from gistmill_worker.worker import Worker

    global _this
    os.umask(0o077)
    read = app.amqp.queues.consume_from
    sizes: dict[Queue, int] = {name: instance.concurrency for name in TASKS if name in read}
    if "slow" in sizes:
        app.amqp.queues.select_add(NEXT)
    database = Database(settings)
    worker = Worker(settings, database, sizes)
    _this = _Process(worker, Publisher(app, database, worker))
    _this.publisher.start()
    worker.start_sweeping()
    if worker.pools:
        repeat(_this.publisher.check_backlog, SWEEP_SECONDS, worker.stop)
    spare_collections()
    log.info("Working on the %s queue", " and the ".join(sizes))


@signals.worker_shutting_down.connect  # type: ignore[untyped-decorator]
def _stop(**_: object) -> None:
    """Left to itself, Celery would wait for an hour's transcription, or for a frozen Redis."""
    # Nothing handles the alarm, so it ends this process, and the engines die with it.
    signal.alarm(_STOPPING_SECONDS)
    set_from_handler(_this.worker.stop)


@signals.worker_shutdown.connect  # type: ignore[untyped-decorator]
def _close(**_: object) -> None:
    _this.worker.close()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_our_logging(**_: object) -> None:
    start_logging()
