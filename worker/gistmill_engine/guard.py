"""The only HTTP client that users' addresses reach: it connects to allowed addresses alone."""

import asyncio
import socket
from collections.abc import Sequence

import httpx2

from gistmill_shared.schemas.addresses import Network, check_addresses


class _GuardedTransport(httpx2.AsyncHTTPTransport):
    def __init__(self, networks: Sequence[Network]) -> None:
        # Connections are pooled by address here, so a kept one could serve another name
        # whose certificate was never checked.
        super().__init__(limits=httpx2.Limits(max_connections=None, max_keepalive_connections=0))
        self._networks = networks

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        host = request.url.raw_host.decode()
        try:
            found = await asyncio.get_running_loop().getaddrinfo(
                host, None, type=socket.SOCK_STREAM
            )
        except (OSError, UnicodeError) as error:
            raise httpx2.ConnectError(f"the name {host} was not found") from error
        # Connecting to the very address that was checked defeats a name that changes its answer.
        *others, last = check_addresses(host, [str(entry[4][0]) for entry in found], self._networks)
        for address in others:
            try:
                return await super().handle_async_request(_pinned(request, address))
            except (httpx2.ConnectError, httpx2.ConnectTimeout):
                continue
        return await super().handle_async_request(_pinned(request, last))


def _pinned(request: httpx2.Request, address: str) -> httpx2.Request:
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
    )


def guarded_client(networks: Sequence[Network], timeout: float) -> httpx2.AsyncClient:
    """A client that ignores proxy settings, since a proxy would connect for it unchecked."""
    return httpx2.AsyncClient(
        transport=_GuardedTransport(networks),
        trust_env=False,
        timeout=timeout,
        headers={"User-Agent": "Mozilla/5.0 (compatible; Gistmill)"},
    )
