"""The only HTTP client that users' addresses reach: it connects to allowed addresses alone."""

import asyncio
import socket
import ssl
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache

import httpx2

from gistmill_shared.network.addresses import Network, check_addresses
from gistmill_shared.schemas.engine_settings import EngineSettings

# Those under way. Each has a thread, since in a pool the names that hang would hold up the rest.
_LOOKUPS: dict[str, Future[list[str]]] = {}
# A dead address, often the IPv6 one, must leave time to try the next.
_FALLBACK_SECONDS = 4


class _GuardedTransport(httpx2.AsyncHTTPTransport):
    def __init__(self, networks: Sequence[Network]) -> None:
        # Connections are pooled by address here, so a kept one could serve another name
        # whose certificate was never checked. For the same reason, requests ask to close theirs.
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=0)
        super().__init__(verify=trusted_certificates(), limits=limits)
        self._networks = networks

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if request.url.scheme not in ("http", "https") or (request.url.port or 0) > 65_535:
            raise httpx2.UnsupportedProtocol("it leads to an address that is not http or https")
        host = request.url.raw_host.decode()
        # Connecting to the very address that was checked defeats a name that changes its answer.
        *others, last = check_addresses(host, await _addresses_of(host), self._networks)
        timeouts = request.extensions.get("timeout", {})
        for address in others:
            hasty = _pinned(request, address, {**timeouts, "connect": _FALLBACK_SECONDS})
            try:
                return await super().handle_async_request(hasty)
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                continue
        return await super().handle_async_request(_pinned(request, last, timeouts))


async def _addresses_of(host: str) -> list[str]:
    new: Future[list[str]] = Future()
    # Others may be waiting for it too, so it must not be canceled along with this request.
    new.set_running_or_notify_cancel()
    if (lookup := _LOOKUPS.setdefault(host, new)) is new:
        threading.Thread(target=_look_up, args=(host, new), daemon=True).start()
    if addresses := await asyncio.wrap_future(lookup):
        return addresses
    raise httpx2.ConnectError(f"the name {host} was not found")


def _look_up(host: str, lookup: Future[list[str]]) -> None:
    found = []
    try:
        with suppress(OSError, UnicodeError):
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    finally:
        del _LOOKUPS[host]
        lookup.set_result(list(dict.fromkeys(str(entry[4][0]) for entry in found)))


def _pinned(request: httpx2.Request, address: str, timeouts: object) -> httpx2.Request:
    name = request.url.raw_host.decode().rstrip(".")
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": name, "timeout": timeouts},
    )


@cache
def trusted_certificates() -> ssl.SSLContext:
    """The system's, or those of SSL_CERT_FILE. Loading them costs more than reading a page."""
    return httpx2.create_ssl_context()


def guarded_client(settings: EngineSettings, timeout: float | None) -> httpx2.AsyncClient:
    """A client that ignores proxy settings, since a proxy would connect for it unchecked."""
    contact = f"; +{settings.contact}" if settings.contact else ""
    return httpx2.AsyncClient(
        transport=_GuardedTransport(settings.allow_networks),
        trust_env=False,
        timeout=timeout,
        headers={
            "User-Agent": f"Mozilla/5.0 (compatible; Gistmill{contact})",
            "Connection": "close",
        },
    )
