"""Celery's part: a message says only that a queue has work, so losing one loses nothing."""

import logging
import threading
import time

from celery import Celery

from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.settings import Settings

log = logging.getLogger(__name__)

DRAIN_TASK = "gistmill.drain"
_PUBLISH_INTERVAL = 0.02


def celery_app(settings: Settings) -> Celery:
    app = Celery("gistmill", broker=settings.broker_url)
    app.conf.update(
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"socket_timeout": 5, "socket_connect_timeout": 3},
        task_ignore_result=True,
        task_publish_retry=False,
        worker_disable_prefetch=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_pool_start_method="spawn",
        worker_prefetch_multiplier=1,
        # Less, and a replacement process that starts slowly is killed again and again.
        worker_proc_alive_timeout=60,
        worker_redirect_stdouts=False,
    )
    return app


class Publisher:
    """Publishes from its own thread, so that no request or job ever waits on Redis."""

    def __init__(self, app: Celery) -> None:
        self._app = app
        self._pending: set[Queue] = set()
        self._bell = threading.Event()
        threading.Thread(target=self._run, daemon=True).start()

    def wake(self, queue: Queue) -> None:
        self._pending.add(queue)
        self._bell.set()

    def _run(self) -> None:
        while self._bell.wait():
            self._bell.clear()
            while self._pending:
                queue = self._pending.pop()
                try:
                    self._app.send_task(DRAIN_TASK, [queue], queue=queue)
                except Exception as error:
                    log.warning("Cannot reach the broker (%s); the sweeper will catch up", error)
                    time.sleep(1)
            time.sleep(_PUBLISH_INTERVAL)
