"""Sending Celery's tasks. The job's row is the only truth, so losing one loses nothing.

Quick jobs share a task, which runs them until none is due, and so do webhooks. Each slow job has
its own, so that the slow queue's length in Redis is its backlog.
"""

import logging
import re
import threading
import time
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, cast

import redis
from celery import Celery
from kombu import Connection, Producer

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.store import queues
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.events import slow_job_queued, work_queued
from gistmill_worker.broker import NEXT, PREFIX

if TYPE_CHECKING:
    from gistmill_worker.worker import Worker

log = logging.getLogger(__name__)

TASKS: dict[Queue, str] = {
    "quick": "gistmill.quick_jobs",
    "slow": "gistmill.slow_job",
    "webhooks": "gistmill.webhooks",
}
_BUSY_SECONDS = 0.01
_MOST_MENDED = 1000
_JOB_ID = re.compile(rb"job_[0-9a-f]+")


class Publisher:
    """Publishes from its own thread, so that no request or job ever waits on Redis.

    This process's own `worker` is woken for its webhooks, and whenever a task cannot be sent.
    """

    def __init__(self, app: Celery, database: Database, worker: "Worker | None" = None) -> None:
        self._app = app
        self._database = database
        self._worker = worker
        self._woken: set[Queue] = set()
        self._slow_jobs: deque[str] = deque()
        self._has_pending = threading.Event()
        self._checks_backlog = False
        self._was_off_by = 0

    def start(self) -> None:
        threading.Thread(target=self._run, daemon=True).start()
        work_queued.connect(self._wake)
        slow_job_queued.connect(self._send_slow)

    def send_next(self, job_id: str) -> None:
        """Ahead of the slow queue, and at once, so that no other task is taken first."""
        with suppress(Exception), self._app.producer_or_acquire() as producer:
            self._publish_slow(producer, job_id, NEXT)

    def check_backlog(self) -> None:
        """Call every second, to make up for slow jobs' tasks that are lost or no longer needed."""
        self._checks_backlog = True
        self._has_pending.set()

    def _wake(self, queue: Queue) -> None:
        if not (queue == "webhooks" and self._worker and self._worker.wake(queue)):
            self._woken.add(queue)
            self._has_pending.set()

    def _send_slow(self, job_id: str) -> None:
        self._slow_jobs.append(job_id)
        self._has_pending.set()

    def _run(self) -> None:
        while self._has_pending.wait():
            woken: list[Queue] = []
            try:
                with self._app.connection_for_write() as connection:
                    producer = Producer(connection.ensure_connection(max_retries=0))
                    client = _client(connection)
                    while self._has_pending.wait():
                        self._has_pending.clear()
                        woken = [self._woken.pop() for _ in range(len(self._woken))]
                        self._publish(producer, client, woken)
                        woken = []
            except Exception as error:
                log.warning("Cannot reach the broker; the sweeper will catch up", exc_info=error)
                self._has_pending.clear()
                self._slow_jobs.clear()
                for queue in {*woken, *(self._woken.pop() for _ in range(len(self._woken)))}:
                    if self._worker:
                        self._worker.wake(queue)
                time.sleep(1)

    def _publish(self, producer: Producer, client: redis.Redis, woken: list[Queue]) -> None:
        is_busy = False
        for queue in woken:
            if queue == "slow":
                continue
            if client.exists(PREFIX + queue):
                is_busy = True
            else:
                self._app.send_task(TASKS[queue], queue=queue, producer=producer)
        while self._slow_jobs:
            self._publish_slow(producer, self._slow_jobs.popleft())
        if self._checks_backlog:
            self._checks_backlog = False
            with suppress(*OUTAGE):
                self._mend_backlog(producer, client)
        if is_busy:
            time.sleep(_BUSY_SECONDS)

    def _publish_slow(self, producer: Producer, job_id: str, queue: str = "slow") -> None:
        named = {"is_next": True} if queue == NEXT else {}
        self._app.send_task(TASKS["slow"], [job_id], named, queue=queue, producer=producer)

    def _mend_backlog(self, producer: Producer, client: redis.Redis) -> None:
        lists = (PREFIX + NEXT, PREFIX + "slow")
        off_by = sum(map(client.llen, lists)) - queues.count_due(self._database, "slow")
        # Only if it lasts: a task that a worker has just taken is not lost.
        lasts, self._was_off_by = off_by * self._was_off_by > 0, off_by
        if not lasts or not client.set(PREFIX + "mending", 1, nx=True, ex=2):
            return
        missing = dict.fromkeys(queues.due_ids(self._database, "slow"), True)
        needless = [
            (name, message)
            for name in lists
            for message in reversed(cast(list[bytes], client.lrange(name, 0, -1)))
            if not ((found := _JOB_ID.search(message)) and missing.pop(found[0].decode(), False))
        ]
        for name, message in needless[:_MOST_MENDED]:
            client.lrem(name, -1, message.decode())
        for job_id in list(missing)[:_MOST_MENDED]:
            self._publish_slow(producer, job_id)


def _client(connection: Connection) -> redis.Redis:
    """On Celery's own connections, whether they go through TLS or a sentinel."""
    return redis.Redis(connection_pool=connection.default_channel.pool)
