"""HTTP calls to a server: retried while that is safe, and refusals raised with their code."""

import random
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from ipaddress import ip_address
from typing import Any

import httpx2

from gistmill_shared.errors import GistmillError

_PASSING = (408, 429, 502, 503, 504)
_MAX_PAUSE_SECONDS = 60


def address_of(url: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        address = httpx2.URL(url.strip())
        if address.scheme in ("http", "https") and address.host:
            # Every route has its own /v1.
            return address.copy_with(path=address.path.rstrip("/").removesuffix("/v1"))
    raise GistmillError("invalid_request", f"{url} is not an address like http://127.0.0.1:8000.")


def is_this_machine(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    address = getattr(address, "ipv4_mapped", None) or address
    return address.is_loopback or address.is_unspecified


class Session:
    def __init__(self, url: str, key: str, retries: int) -> None:
        key = (key or "").strip()
        if not (key and key.isascii() and key.isprintable()):
            raise GistmillError("unauthorized", "The API key is empty or garbled. Copy it again.")
        self._retries = retries
        address = address_of(url)
        self._http = httpx2.Client(
            base_url=address,
            # Given a transport, it uses no proxy, which would be sent the key and the documents.
            transport=httpx2.HTTPTransport() if is_this_machine(address.host) else None,
            headers={"Authorization": f"Bearer {key}"},
            # Longer than the longest `wait`.
            timeout=httpx2.Timeout(120, connect=10),
        )

    def close(self) -> None:
        self._http.close()

    def call(
        self, method: str, path: str, *, stream: bool = False, **parts: Any
    ) -> httpx2.Response:
        """The request must be safe to repeat. The caller closes a streamed response."""
        attempt = 0
        while True:
            try:
                request = self._http.build_request(method, path, **parts)
                response = self._http.send(request, stream=stream)
                # A web page is another site's, or the login of a proxy.
                if response.is_success and "html" not in response.headers.get("content-type", ""):
                    return response
                response.read()
                error, may_pass = _refusal(response), response.status_code in _PASSING
            except httpx2.TransportError as cause:
                message = f"Cannot reach {self._http.base_url} ({cause}). Is the server running?"
                error, may_pass = GistmillError("unavailable", message), True
            if not may_pass or attempt == self._retries:
                raise error
            pause = error.retry_after or 2**attempt * random.uniform(0.25, 0.5)
            time.sleep(min(pause, _MAX_PAUSE_SECONDS))
            attempt += 1

    def download(self, path: str) -> Iterator[bytes]:
        with closing(self.call("GET", path, stream=True)) as response:
            try:
                yield from response.iter_bytes()
            except httpx2.TransportError as cause:
                message = f"The download broke off ({cause}). Try again."
                raise GistmillError("unavailable", message) from None


def _refusal(response: httpx2.Response) -> GistmillError:
    after = response.headers.get("retry-after", "")
    retry_after = int(after) if after.isdecimal() else None
    if response.headers.get("content-type") == "application/problem+json":
        problem = response.json()
        return GistmillError(problem["code"], problem["detail"], retry_after)
    onward = response.headers.get("location")
    advice = f"It redirects to {onward}" if onward else "Check the address, and any proxy."
    return GistmillError(
        "too_large" if response.status_code == 413 else "unavailable",
        f"{response.url.host} answered {response.status_code}, and not as Gistmill does. {advice}",
        retry_after,
    )
