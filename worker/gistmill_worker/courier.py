"""Sending webhooks, many at once, signed as Standard Webhooks."""

import asyncio
import logging
import random
import threading
from datetime import UTC, datetime

import httpx2
import standardwebhooks

from gistmill_engine.guard import guarded_client
from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.webhooks import Webhook, claim_webhooks, record_attempt

log = logging.getLogger(__name__)

RETRY_SECONDS = (2, 10, 60, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
_MAX_IN_FLIGHT = 200


class Courier:
    """Runs in a thread of its own until `stop` is set and it is woken."""

    def __init__(self, settings: Settings, database: Database, stop: threading.Event) -> None:
        self._settings = settings
        self._database = database
        self._stop = stop
        self._due = threading.Event()

    def wake(self) -> None:
        self._due.set()

    def run(self) -> None:
        asyncio.run(self._serve())

    async def _serve(self) -> None:
        deadline = self._settings.webhook_timeout_seconds
        sending: set[asyncio.Task[None]] = set()
        async with guarded_client(self._settings.allow_networks, deadline) as client:
            while not self._stop.is_set():
                if not await asyncio.to_thread(self._due.wait, 1):
                    continue
                self._due.clear()
                room = _MAX_IN_FLIGHT - len(sending)
                try:
                    due = await asyncio.to_thread(
                        claim_webhooks, self._database, room, 2 * deadline
                    )
                except OUTAGE:
                    continue
                for webhook in due:
                    task = asyncio.create_task(self._deliver(client, webhook))
                    sending.add(task)
                    task.add_done_callback(sending.discard)

    async def _deliver(self, client: httpx2.AsyncClient, webhook: Webhook) -> None:
        status, error = None, None
        try:
            async with asyncio.timeout(self._settings.webhook_timeout_seconds):
                status = await _post(client, webhook)
        except (TimeoutError, httpx2.TimeoutException):
            error = "The receiver took too long to answer."
        except (httpx2.HTTPError, httpx2.InvalidURL, GistmillError) as cause:
            error = str(cause)
        retry_in = None
        if not (status and 200 <= status < 300):
            error = error or f"The receiver answered {status}."
            if status != 410 and webhook.tries <= len(RETRY_SECONDS):
                retry_in = RETRY_SECONDS[webhook.tries - 1] * random.uniform(0.8, 1.2)
        try:
            await asyncio.to_thread(
                record_attempt, self._database, webhook, status, error, retry_in
            )
        except OUTAGE:
            log.warning("Could not record a webhook of %s; it will be sent again", webhook.job.id)


async def _post(client: httpx2.AsyncClient, webhook: Webhook) -> int:
    job = webhook.job
    ended = datetime.fromtimestamp(webhook.finished_at, UTC).isoformat()
    body = f'{{"type":"job.{job.status}","timestamp":"{ended}","data":{job.json}}}'
    message_id, now = job.id.replace("job_", "msg_"), datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(message_id, now, body),
    }
    async with client.stream("POST", webhook.url, content=body, headers=headers) as response:
        return response.status_code
