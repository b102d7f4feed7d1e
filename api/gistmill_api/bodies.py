"""Reading a request's body as it streams in, within its limits of size and time."""

import asyncio
import json
from collections.abc import AsyncIterator

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from gistmill_api.service import Backend
from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings

# Parsing holds the GIL, for a time that goes by the number of values and not by their length.
MAX_STRINGS = 500_000
MAX_OTHER_CHARACTERS = 2_000_000
# A body of up to this many bytes is parsed at once, on the event loop.
SMALL_BYTES = 100_000
# Less than this in each `client_timeout_seconds` is a stall.
_PROGRESS_BYTES = 1024
_WHITE_SPACE = dict.fromkeys(map(ord, " \t\r\n"))


async def limited(request: Request, settings: Settings, setting: str) -> AsyncIterator[bytes]:
    """`setting` names the limit on its size."""
    limit, patience = getattr(settings, setting), settings.client_timeout_seconds
    too_large = GistmillError(
        "too_large", f"The body is over {limit:,} bytes (GISTMILL_{setting.upper()})."
    )
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    chunks, clock = request.stream(), asyncio.get_running_loop().time
    received, credited, deadline = 0, 0, clock() + patience
    while True:
        try:
            async with asyncio.timeout_at(deadline):
                chunk = await anext(chunks, None)
        except TimeoutError:
            message = f"The body stalled for {patience:g} s. Send it again."
            raise GistmillError("timeout", message) from None
        if chunk is None:
            return
        received += len(chunk)
        if received > limit:
            raise too_large
        yield chunk
        if received - credited >= _PROGRESS_BYTES:
            credited, deadline = received, clock() + patience


async def read_body(request: Request, service: Backend, account: str) -> bytes:
    """An account may have as much arriving at once as it may store, and one more body."""
    settings, chunks = service.settings, []
    room = settings.max_stored_bytes + settings.max_json_bytes
    with service.uploads.counting(account, room) as count:
        async for chunk in limited(request, settings, "max_json_bytes"):
            count(len(chunk))
            chunks.append(chunk)
    return b"".join(chunks)


async def read_json(request: Request, service: Backend, account: str) -> object:
    body = await read_body(request, service, account)
    return await run_in_threadpool(json_of, body) if len(body) > SMALL_BYTES else json_of(body)


def json_of(body: bytes) -> object:
    try:
        return parse_json(body.decode(json.detect_encoding(body), "surrogatepass"))
    except (ValueError, RecursionError) as error:
        raise GistmillError(
            "invalid_request",
            f"The body is not JSON ({error}). Send JSON, or multipart/form-data with `file` parts.",
        ) from None


def parse_json(text: str) -> object:
    if len(text) > MAX_STRINGS and _has_too_many_values(text):
        raise GistmillError(
            "invalid_request",
            f"The JSON has over {MAX_STRINGS:,} strings, or {MAX_OTHER_CHARACTERS:,} characters "
            "outside them. Keep `metadata` small, or split the batch.",
        )
    # Not pydantic's parser, which refuses a lone surrogate.
    return json.loads(text)


def _has_too_many_values(text: str) -> bool:
    unescaped = text.replace("\\\\", "").replace('\\"', "")
    if unescaped.count('"') > 2 * MAX_STRINGS:
        return True
    return len("".join(unescaped.split('"')[::2]).translate(_WHITE_SPACE)) > MAX_OTHER_CHARACTERS
