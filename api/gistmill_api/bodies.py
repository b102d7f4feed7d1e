"""Reading a request's body as it streams in, within its size limit."""

import json
from collections.abc import AsyncIterator

from fastapi import Request

from gistmill_shared.errors import GistmillError


async def limited(request: Request, limit: int, setting: str) -> AsyncIterator[bytes]:
    too_large = GistmillError("too_large", f"The body is over {limit:,} bytes ({setting}).")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    received = 0
    async for chunk in request.stream():
        received += len(chunk)
        if received > limit:
            raise too_large
        yield chunk


async def read_json(request: Request, limit: int) -> object:
    body = b"".join([chunk async for chunk in limited(request, limit, "GISTMILL_MAX_JSON_BYTES")])
    try:
        # Not pydantic's parser, which refuses a lone surrogate.
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise GistmillError(
            "invalid_request",
            f"The body is not JSON ({error}). Send JSON, or multipart/form-data with `file` parts.",
        ) from None
