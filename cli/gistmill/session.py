"""HTTP calls to a server: retried while that is safe, and refusals raised with their code."""

import random
import time
from typing import Any

import httpx2

from gistmill_shared.errors import GistmillError

_PASSING = (429, 502, 503, 504)
_MAX_PAUSE_SECONDS = 60


class Session:
    def __init__(self, url: str, key: str, retries: int) -> None:
        if not url.startswith(("http://", "https://")):
            raise GistmillError("invalid_request", f"{url} should start with http:// or https://.")
        self._retries = retries
        self._http = httpx2.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {key.strip()}"},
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
                if response.is_success:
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


def _refusal(response: httpx2.Response) -> GistmillError:
    after = response.headers.get("retry-after", "")
    retry_after = int(after) if after.isdecimal() else None
    if response.headers.get("content-type") == "application/problem+json":
        problem = response.json()
        return GistmillError(problem["code"], problem["detail"], retry_after)
    return GistmillError(
        "too_large" if response.status_code == 413 else "unavailable",
        f"{response.url.host} answered {response.status_code}, and not as Gistmill does.",
        retry_after,
    )
