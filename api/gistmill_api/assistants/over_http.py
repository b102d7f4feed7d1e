"""One stateless request, answered with the jobs of the account that sent it."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fastapi import Response
from fastapi.concurrency import run_in_threadpool
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.types import Message, Receive, Scope, Send

from gistmill_api.assistants.tools import MOST_FOUND, WAIT_SECONDS, server_for
from gistmill_api.intake import accept_fields
from gistmill_api.long_polling import get_when_ended, until_ended
from gistmill_api.service import Backend
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Job
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.jobs import list_jobs

log = logging.getLogger(__name__)
# Its warnings quote the message that it could not read.
logging.getLogger("mcp").setLevel(logging.CRITICAL)


@contextmanager
def _through_outage() -> Iterator[None]:
    try:
        yield
    except OUTAGE:
        log.warning("The database failed", exc_info=True)
        raise GistmillError("unavailable", "The database is away. Try again shortly.") from None


@dataclass
class _AccountsJobs:
    service: Backend
    account: str
    opens_files = False

    async def submit(self, fields: dict[str, Any]) -> Job:
        with _through_outage():
            job = await run_in_threadpool(accept_fields, fields, self.service, self.account, None)
        job = await until_ended(self.service, self.account, job, WAIT_SECONDS)
        return Job.model_validate_json(job.json)

    async def get(self, job_id: str) -> Job:
        with _through_outage():
            job = await get_when_ended(self.service, self.account, job_id, WAIT_SECONDS)
        return Job.model_validate_json(job.json)

    async def search(self, words: str) -> Sequence[Job]:
        with _through_outage():
            found = await run_in_threadpool(
                list_jobs, self.service.database, self.account, None, MOST_FOUND, None, words
            )
        return [Job.model_validate_json(job.json) for job in found]


class Answer(Response):
    """The SDK writes the response itself, given the body that the route has already read."""

    def __init__(self, service: Backend, account: str, request: bytes) -> None:
        super().__init__()
        self._request = request
        # It checks no Host or Origin: a page on another site has no key to send.
        self._manager = StreamableHTTPSessionManager(
            server_for(_AccountsJobs(service, account)),
            json_response=True,
            stateless=True,
            max_request_body_size=service.settings.max_json_bytes,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread: list[Message] = [{"type": "http.request", "body": self._request}]

        async def again() -> Message:
            return unread.pop() if unread else await receive()

        async with self._manager.run():
            await self._manager.handle_request(scope, again, send)
