"""Sending webhooks, many at once, signed as Standard Webhooks."""

import asyncio
import logging
import random
import threading
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO

import httpx2
import standardwebhooks

from gistmill_shared.errors import GistmillError
from gistmill_shared.network.guard import guarded_client
from gistmill_shared.network.retry_after import seconds_asked
from gistmill_shared.schemas.fields import storable
from gistmill_shared.settings import Settings
from gistmill_shared.store import webhooks
from gistmill_shared.store.database import OUTAGE, Database
from gistmill_shared.store.jobs import StoredJob, get_job
from gistmill_shared.store.webhooks import SMALL_BYTES, Attempt, Webhook

log = logging.getLogger(__name__)

RETRY_SECONDS = (2, 10, 60, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400)
_IDLE_SECONDS = 60
_RECORDING_SECONDS = 5
_STOPPING_SECONDS = 2
_GATHERING_SECONDS = 0.05


def retry_delay(earlier_tries: int, status: int | None, retry_after: str | None) -> float | None:
    """How long to wait after a failed attempt. None to give up."""
    if status == 410 or earlier_tries >= len(RETRY_SECONDS):
        return None
    asked = min(seconds_asked(retry_after or "") or 0, RETRY_SECONDS[-1])
    return max(RETRY_SECONDS[earlier_tries] * random.uniform(0.8, 1.2), asked)


class _DiskFull(Exception):
    """No fault of the receiver's, so it costs the webhook no attempt."""


class WebhookSender:
    def __init__(self, settings: Settings, database: Database, stop: threading.Event) -> None:
        self._settings = settings
        self._database = database
        self._stop = stop
        self._sending: dict[asyncio.Task[None], Webhook] = {}
        self._unrecorded: list[Attempt] = []
        # One large result is in memory at a time.
        self._spooler = ThreadPoolExecutor(1)

    def work(self, wait: Callable[[], bool]) -> None:
        """Send webhooks until none has come for a while. `wait` is true when one may have."""
        with self._spooler:
            asyncio.run(self._serve(wait))

    async def _serve(self, wait: Callable[[], bool]) -> None:
        deadline = self._settings.webhook_timeout_seconds
        changed = asyncio.Event()
        async with guarded_client(self._settings, deadline) as client:
            dispatching = asyncio.create_task(self._dispatch(client, changed))
            worked = time.monotonic()
            while not (self._stop.is_set() or dispatching.done()):
                if await asyncio.to_thread(wait) or self._sending or self._unrecorded:
                    worked = time.monotonic()
                    changed.set()
                elif time.monotonic() - worked > _IDLE_SECONDS:
                    break
            await self._wind_down(dispatching)

    async def _dispatch(self, client: httpx2.AsyncClient, changed: asyncio.Event) -> None:
        seconds = self._settings.webhook_timeout_seconds + _RECORDING_SECONDS

        def on_done(task: asyncio.Task[None]) -> None:
            del self._sending[task]
            changed.set()

        while not self._stop.is_set():
            changed.clear()
            began = time.monotonic()
            with suppress(*OUTAGE):
                await self._record()
                sending = list(self._sending.values())
                for webhook in await asyncio.to_thread(
                    webhooks.claim_webhooks, self._database, sending, seconds
                ):
                    task = asyncio.create_task(self._deliver(client, webhook))
                    self._sending[task] = webhook
                    task.add_done_callback(on_done)
            # Under load, many webhooks then share each commit, and looking past a huge backlog
            # leaves most of the database's time to jobs.
            await asyncio.sleep(min(max(_GATHERING_SECONDS, 3 * (time.monotonic() - began)), 1))
            await changed.wait()

    async def _wind_down(self, dispatching: asyncio.Task[None]) -> None:
        """Whatever is cut short here falls due again when its claim runs out."""
        dispatching.cancel()
        if self._sending:
            await asyncio.wait(self._sending, timeout=_STOPPING_SECONDS)
        with suppress(*OUTAGE):
            await self._record()
        with suppress(asyncio.CancelledError):
            await dispatching

    async def _record(self) -> None:
        attempts, self._unrecorded = self._unrecorded, []
        try:
            if attempts:
                await asyncio.to_thread(webhooks.record_attempts, self._database, attempts)
        except OUTAGE:
            self._unrecorded += attempts
            raise

    async def _deliver(self, client: httpx2.AsyncClient, webhook: Webhook) -> None:
        status = retry_after = error = delay = None
        try:
            async with asyncio.timeout(self._settings.webhook_timeout_seconds):
                response = await self._send(client, webhook)
            status, retry_after = response.status_code, response.headers.get("retry-after")
            if not response.is_success:
                error = f"The receiver answered {status}."
        except (TimeoutError, httpx2.TimeoutException):
            error = "The receiver took too long to answer."
        except GistmillError as refusal:
            error = refusal.message
        except (*OUTAGE, _DiskFull):
            return  # It falls due again when its claim runs out.
        except Exception as cause:
            error = storable(f"Could not reach the receiver: {str(cause) or type(cause).__name__}")
        if error:
            delay = retry_delay(webhook.earlier_tries, status, retry_after)
            details = {"job": webhook.job.id, "status": status, "retry_in": delay and round(delay)}
            log.info("A webhook was not taken", extra=details)
        self._unrecorded.append(Attempt(webhook, status, error and error[:300], delay))

    async def _send(self, client: httpx2.AsyncClient, webhook: Webhook) -> httpx2.Response:
        if webhook.is_small:
            body: IO[bytes] = BytesIO()
            headers = _write_signed(webhook, webhook.job, body)
        else:
            loop = asyncio.get_running_loop()
            try:
                body, headers = await loop.run_in_executor(self._spooler, self._spool, webhook)
            except OSError:
                log.warning("A webhook waits for room on the disk", exc_info=True)
                raise _DiskFull from None
        with body:
            return await _post(client, webhook.url, headers, body)

    def _spool(self, webhook: Webhook) -> tuple[IO[bytes], dict[str, str]]:
        """To a file with no name, so that a receiver which hangs holds no memory."""
        job = get_job(self._database, webhook.account, webhook.job.id)
        with ExitStack() as on_failure:
            file = on_failure.enter_context(TemporaryFile(dir=self._settings.data_dir))
            headers = _write_signed(webhook, job, file)
            on_failure.pop_all()
        return file, headers


async def _post(
    client: httpx2.AsyncClient, url: str, headers: dict[str, str], body: IO[bytes]
) -> httpx2.Response:
    """The answer's body is never read."""

    async def pieces() -> AsyncIterator[bytes]:
        while piece := body.read(SMALL_BYTES):
            yield piece

    # Every account shares this client, and none may be sent another's cookies.
    client.cookies.clear()
    async with client.stream("POST", url, content=pieces(), headers=headers) as response:
        return response


def _write_signed(webhook: Webhook, job: StoredJob, file: IO[bytes]) -> dict[str, str]:
    """Write the body, and return its headers."""
    ended = datetime.fromtimestamp(webhook.finished_at, UTC).isoformat()
    body = f'{{"type":"job.{job.status}","timestamp":"{ended}","data":{job.json}}}'
    message_id, now = job.id.replace("job_", "msg_"), datetime.now(UTC)
    signatures = (standardwebhooks.Webhook(s).sign(message_id, now, body) for s in webhook.secrets)
    length = file.write(body.encode())
    file.seek(0)
    return {
        "content-type": "application/json",
        "content-length": str(length),
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
