"""An id for each request, the headers that every answer has, and a line in the log."""

import logging
import secrets
import time
from urllib.parse import quote

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gistmill_shared.logs import request_id

log = logging.getLogger(__name__)

_PROBES = ("/healthz", "/readyz", "/metrics")


class AccessLog:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        identity, started, status = f"req_{secrets.token_hex(8)}", time.monotonic(), 500
        request_id.set(identity)

        async def send_with_headers(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                added = [
                    (b"x-request-id", identity.encode()),
                    (b"x-content-type-options", b"nosniff"),
                ]
                message["headers"] = [*message["headers"], *added]
            await send(message)

        try:
            return await self._app(scope, receive, send_with_headers)
        finally:
            if status >= 400 or scope["path"] not in _PROBES:
                # Without the query, which can hold a media token.
                path = quote(scope["path"][:200], errors="replace")
                elapsed = round(1000 * (time.monotonic() - started), 1)
                log.info("%s %s", scope["method"], path, extra={"status": status, "ms": elapsed})
