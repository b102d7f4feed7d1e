"""Redis's part: a message says only that a queue has work, so losing one loses nothing.

A Celery task wakes a slot, which then stays awake while jobs keep coming. An awake slot listens
for wake-ups on a list in Redis, which costs a small part of what a task does.
"""

import logging
import threading
import time

import redis
from celery import Celery

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings

log = logging.getLogger(__name__)

DRAIN_TASK = "gistmill.drain"
_TIMEOUTS = {"socket_timeout": 3, "socket_connect_timeout": 3}
_BUSY_SECONDS = 0.01


def celery_app(settings: Settings) -> Celery:
    app = Celery("gistmill", broker=settings.broker_url)
    app.conf.update(
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options=_TIMEOUTS,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_disable_prefetch=True,
        # A slot's task lasts as long as there is work, and must not count against the others.
        worker_enable_prefetch_count_reduction=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_pool_start_method="spawn",
        worker_prefetch_multiplier=1,
        # Less, and a replacement process that starts slowly is killed again and again.
        worker_proc_alive_timeout=60,
        worker_redirect_stdouts=False,
    )
    return app


def _wakeup_list(queue: Queue) -> str:
    return f"gistmill:wakeups:{queue}"


class Publisher:
    """Publishes from its own thread, so that no request or job ever waits on Redis."""

    def __init__(self, app: Celery) -> None:
        self._app = app
        self._redis = redis.Redis.from_url(app.conf.broker_url, retry=None, **_TIMEOUTS)
        self._pending: set[Queue] = set()
        self._has_pending = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def wake(self, queue: Queue) -> None:
        self._pending.add(queue)
        self._has_pending.set()

    def wait(self, queue: Queue) -> bool:
        """Listen for a wake-up for a second. Without Redis, the caller had better look anyway."""
        try:
            return self._redis.blpop([_wakeup_list(queue)], timeout=1) is not None
        except redis.RedisError:
            time.sleep(1)
            return True

    def _run(self) -> None:
        while self._has_pending.wait():
            self._has_pending.clear()
            try:
                answers = [self._send(self._pending.pop()) for _ in range(len(self._pending))]
                if not all(answers):
                    time.sleep(_BUSY_SECONDS)
            except Exception as error:
                kind = type(error).__name__
                log.warning("Cannot reach the broker (%s); the sweeper will catch up", kind)
                time.sleep(1)

    def _send(self, queue: Queue) -> bool:
        """False if no slot was listening. A task then wakes one, unless one is waiting to."""
        wakeups = _wakeup_list(queue)
        # Not a transaction: a listener takes the wake-up as soon as it is pushed.
        steps = self._redis.pipeline(transaction=False)
        steps.lpush(wakeups, 1)
        steps.ltrim(wakeups, 0, 0)
        steps.exists(wakeups)
        steps.exists(queue)
        *_, is_unanswered, task_waits = steps.execute()
        if is_unanswered and not task_waits:
            self._app.send_task(DRAIN_TASK, [queue], queue=queue)
        return not is_unanswered
