"""Cluster mode: the Celery worker of one queue. Each of its pool processes is one slot."""

import logging
import os
import socket
import threading
import time
from functools import cache

from celery import signals

from gistmill_engine.programs import die_with_parent
from gistmill_shared.logs import start_logging
from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import load_settings
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_worker.broker import DRAIN_TASK, Publisher, celery_app
from gistmill_worker.courier import Courier
from gistmill_worker.slot import Slot
from gistmill_worker.sweeper import sweep

log = logging.getLogger(__name__)

_DRAIN_SECONDS = 1
_QUEUE_VARIABLE = "_GISTMILL_WORKER_QUEUE"

settings = load_settings()
app = celery_app(settings)
_stop = threading.Event()


@cache
def _database() -> Database:
    database = Database(settings)
    database.wake = Publisher(app).wake
    return database


@cache
def _slot(queue: Queue) -> Slot:
    return Slot(settings, _database(), queue, _stop)


@cache
def _courier() -> Courier:
    courier = Courier(settings, _database(), _stop)
    threading.Thread(target=courier.run, daemon=True).start()
    return courier


@app.task(name=DRAIN_TASK)  # type: ignore[untyped-decorator]
def drain(queue: Queue) -> None:
    if queue == "webhooks":
        _courier().wake()
        return
    until = time.monotonic() + _DRAIN_SECONDS
    try:
        while _slot(queue).run_next():
            if time.monotonic() > until:
                _database().wake(queue)
                return
    except OUTAGE:
        log.warning("Cannot reach the database; the sweeper will catch up")


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _start_slot(**_: object) -> None:
    die_with_parent()
    start_logging()
    if os.environ[_QUEUE_VARIABLE] == "quick":
        _slot("quick").warm_up()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_our_logging(**_: object) -> None:
    start_logging()


def run_worker(queue: Queue, concurrency: int) -> None:
    os.environ[_QUEUE_VARIABLE] = queue
    os.environ.setdefault("C_FORCE_ROOT", "1")
    sweeping = (settings, _database(), [queue], _stop)
    threading.Thread(target=sweep, args=sweeping, daemon=True).start()
    log.info("Working on the %s queue", queue)
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--queues={queue}",
            f"--concurrency={concurrency}",
            f"--hostname={queue}-{os.getpid()}@{socket.gethostname()}",
            f"--include={__spec__.name}",
            "--without-gossip",
            "--without-mingle",
            "--without-heartbeat",
        ]
    )
