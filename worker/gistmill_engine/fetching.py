"""Downloading a source's URL to a file."""

import asyncio
from dataclasses import replace

import httpx2

from gistmill_engine.context import Context, Source
from gistmill_engine.guard import guarded_client
from gistmill_shared.errors import GistmillError

_DEADLINE_SECONDS = 3600


def fetch(source: Source, context: Context) -> Source:
    context.progress("fetching", 0)
    try:
        return asyncio.run(asyncio.wait_for(_download(source, context), _DEADLINE_SECONDS))
    except (TimeoutError, httpx2.TimeoutException):
        raise GistmillError("timeout", f"{source.name} took too long to answer.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise GistmillError("fetch_failed", f"Could not fetch {source.name}: {error}") from None


async def _download(source: Source, context: Context) -> Source:
    settings = context.settings
    file = context.scratch() / f"download-{source.position}"
    async with (
        guarded_client(settings.allow_networks, settings.fetch_timeout_seconds) as client,
        client.stream("GET", source.url or "", follow_redirects=True) as response,
    ):
        if not response.is_success:
            raise GistmillError(
                "fetch_failed", f"{source.name} answered {response.status_code}. Check the address."
            )
        with file.open("wb") as output:
            async for chunk in response.aiter_bytes():
                output.write(chunk)
                if output.tell() > settings.max_upload_bytes:
                    raise GistmillError(
                        "too_large", f"{source.name} is over GISTMILL_MAX_UPLOAD_BYTES."
                    )
    return replace(source, file=file, charset=response.charset_encoding)
