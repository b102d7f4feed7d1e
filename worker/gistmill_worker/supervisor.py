"""One Celery worker for each of several queues, so that no queue can take another's slots."""

import signal
import subprocess
import sys
import threading
from collections.abc import Mapping

from gistmill_engine.programs import die_with_parent
from gistmill_shared.schemas.jobs import Queue
from gistmill_worker.stopping import set_from_handler


def supervise(slots: Mapping[Queue, int]) -> None:
    stop = threading.Event()
    for stopping in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stopping, lambda *_: set_from_handler(stop))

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
