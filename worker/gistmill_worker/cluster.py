"""Cluster mode: one Celery worker for each queue, so that no queue can take another's slots."""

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
    *others, own = slots
    stop = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=({q: slots[q] for q in others}, stop))
    signals.worker_shutting_down.connect(lambda **_: set_from_handler(stop), weak=False)
    # Celery's fear of root is of pickled messages, and these are JSON.
    os.environ.setdefault("C_FORCE_ROOT", "1")
    warnings.simplefilter("ignore", SecurityWarning)
    supervisor.start()
    try:
        app.worker_main(
            [
                "--quiet",
                "worker",
                f"--queues={own}",
                f"--concurrency={slots[own]}",
                f"--hostname={own}-{os.getpid()}@{socket.gethostname()}",
                "--without-gossip",
                "--without-mingle",
            ]
        )
    finally:
        stop.set()
        supervisor.join()


def _supervise(slots: Mapping[Queue, int], stop: threading.Event) -> None:
    def start(queue: Queue) -> subprocess.Popen[bytes]:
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
