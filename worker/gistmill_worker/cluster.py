"""Cluster mode: the Celery worker of one queue. Each of its pool processes is one slot."""

import logging
import os
import signal
import socket
import threading
import warnings
from contextlib import suppress
from functools import cache, partial

import psutil
from celery import signals
from celery.exceptions import SecurityWarning

from gistmill_engine.programs import die_with_parent
from gistmill_shared.garbage_collection import spare_collections
from gistmill_shared.logs import start_logging
from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import load_settings
from gistmill_shared.store.counters import tally
from gistmill_shared.store.database import Database
from gistmill_shared.store.events import work_queued
from gistmill_worker.broker import DRAIN_TASK, Publisher, celery_app
from gistmill_worker.slot import Slot
from gistmill_worker.stopping import set_from_handler
from gistmill_worker.sweeper import start_sweeping

log = logging.getLogger(__name__)

_QUEUE_VARIABLE = "_GISTMILL_WORKER_QUEUE"
_STOPPING_SECONDS = 8

settings = load_settings()
app = celery_app(settings)
_stop = threading.Event()


@cache
def _publisher() -> Publisher:
    return Publisher(app)


@cache
def _database() -> Database:
    work_queued.connect(_publisher().wake)
    return Database(settings)


@cache
def _slot(queue: Queue) -> Slot:
    return Slot(settings, _database(), queue, _stop)


@app.task(name=DRAIN_TASK)  # type: ignore[untyped-decorator]
def drain(queue: Queue) -> None:
    """Work on the queue until it has been empty for a while, or SIGTERM comes."""
    if _stop.is_set():
        # This process was stopped and its worker was not. Celery replaces it once it has gone.
        signal.raise_signal(signal.SIGTERM)
    wait = partial(_publisher().wait, queue)
    celerys_handler = signal.signal(signal.SIGTERM, lambda *_: set_from_handler(_stop))
    try:
        if queue == "webhooks":
            from gistmill_worker.webhook_sender import WebhookSender

            WebhookSender(settings, _database(), _stop).work(wait)
        else:
            _slot(queue).work(wait)
        tally(_database()).flush()
    finally:
        signal.signal(signal.SIGTERM, celerys_handler)


@signals.worker_process_init.connect  # type: ignore[untyped-decorator]
def _start_slot(**_: object) -> None:
    die_with_parent()
    start_logging()
    if os.environ[_QUEUE_VARIABLE] == "quick":
        _slot("quick").warm_up()
    spare_collections()


@signals.worker_shutting_down.connect  # type: ignore[untyped-decorator]
def _stop_slots(**_: object) -> None:
    """Left to itself, Celery would wait for an hour's transcription, or for a frozen Redis."""
    # Nothing handles the alarm, so it ends this process, and the slots die with it.
    signal.alarm(_STOPPING_SECONDS)
    for slot in psutil.Process().children():
        with suppress(psutil.Error):
            slot.terminate()


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_our_logging(**_: object) -> None:
    start_logging()


def run_worker(queue: Queue, concurrency: int) -> None:
    os.environ[_QUEUE_VARIABLE] = queue
    # Celery's fear of root is of pickled messages, and these are JSON.
    os.environ.setdefault("C_FORCE_ROOT", "1")
    warnings.simplefilter("ignore", SecurityWarning)
    start_sweeping(settings, _database(), [queue], _stop)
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
