"""Closing connections that say nothing, and answering requests that a shutdown cuts off."""

import asyncio

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from gistmill_api.problems import problem
from gistmill_shared.errors import GistmillError


class ImpatientProtocol(HttpToolsProtocol):
    """uvicorn's keep-alive timer starts only after an answer, and any byte stops it.

    This one runs whenever no request is being answered, until the next one's headers are whole.
    """

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def on_headers_complete(self) -> None:
        self._stop_timer()
        super().on_headers_complete()

    def on_response_complete(self) -> None:
        if not self.pipeline:
            self._start_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def _start_timer(self) -> None:
        self._stop_timer()
        self._timer = self.loop.call_later(self.timeout_keep_alive, self.transport.close)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()


class AnswerAtShutdown:
    """uvicorn cancels the requests that outlast its grace, and would answer a bare 500."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_answered = scope["type"] != "http"

        async def noting(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        try:
            await self._app(scope, receive, noting)
        except asyncio.CancelledError:
            if has_answered:
                raise
            error = GistmillError("unavailable", "The server is stopping. Send it again.", 5)
            await problem(error, headers={"Connection": "close"})(scope, receive, send)
