"""Cluster mode: quick and slow jobs have separate Celery workers, and so separate slots."""

import os
import socket
import subprocess
import sys
import threading
import warnings
from collections.abc import Mapping

from celery import signals
from celery.exceptions import SecurityWarning

from gistmill_engine.programs import die_with_parent
from gistmill_shared.schemas.jobs import Queue
from gistmill_worker.celery import app
from gistmill_worker.stopping import set_from_handler


def run_workers(slots: Mapping[Queue, int]) -> None:
    """This process is the worker of the last queue, and keeps one running for each other."""
    wanted = {str(queue): count for queue, count in slots.items()}
    if {"quick", "webhooks"} <= wanted.keys():
        # Webhooks take no slot, and most are owed by quick jobs.
        del wanted["webhooks"]
        wanted = {"quick,webhooks": wanted.pop("quick"), **wanted}
    own, concurrency = wanted.popitem()
    stop = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=(wanted, stop))
    signals.worker_shutting_down.connect(lambda **_: set_from_handler(stop), weak=False)
    # Celery's fear of root is of pickled messages, and these are JSON.
    os.environ.setdefault("C_FORCE_ROOT", "1")
    warnings.simplefilter("ignore", SecurityWarning)
    supervisor.start()
    try:
        # Not through Celery's command line, whose imports take 15 MB.
        worker = app.Worker(
            queues=own.split(","),
            concurrency=concurrency,
            hostname=f"{own.partition(',')[0]}-{os.getpid()}@{socket.gethostname()}",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
        )
        worker.start()
    finally:
        stop.set()
        supervisor.join()
    sys.exit(worker.exitcode)


def _supervise(slots: Mapping[str, int], stop: threading.Event) -> None:
    def start(queue: str) -> subprocess.Popen[bytes]:
        arguments = ["worker", f"--queues={queue}", f"--concurrency={slots[queue]}"]
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "gistmill", *arguments],
            preexec_fn=die_with_parent,
            process_group=0,
        )

    workers = {queue: start(queue) for queue in slots}
    while not stop.wait(1):
        for queue, worker in workers.items():
            if worker.poll() is not None:
                workers[queue] = start(queue)
    for worker in workers.values():
        worker.terminate()
    for worker in workers.values():
        worker.wait()
