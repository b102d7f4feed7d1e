"""Downloading links to files. A worker runs this outside its engines, so it parses no content."""

import asyncio
import re
import ssl
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager
from dataclasses import replace
from pathlib import Path

import httpx2

from gistmill_engine.context import HttpReply, HttpRequest, Link, Source
from gistmill_engine.fetch.redirects import MAX_REDIRECTS, redirects_too_often
from gistmill_engine.readers import limits
from gistmill_shared.errors import GistmillError
from gistmill_shared.network.guard import guarded_client
from gistmill_shared.network.retry_after import seconds_asked
from gistmill_shared.schemas.engine_settings import EngineSettings

# The format of a file that is still arriving, from its first bytes.
FormatOf = Callable[[Source], Awaitable[str]]

_AT_ONCE = 32
_AT_ONCE_FROM_A_HOST = 8
_DEADLINE_SECONDS = 4 * 3600
# A server must send this much in each `fetch_timeout_seconds`, so dripping does not keep it alive.
_STEP_BYTES = 32_768
# A smaller file may as well arrive whole before its format is told.
_SMALL_BYTES = 16 * 2**20
_HEAD_BYTES = 65_536
_RETRY_SECONDS = 3
_LONGEST_WAIT_SECONDS = 300
_LONGEST_RETRY_SECONDS = 6 * 3600

_ACCEPT = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
# An exchange's answer is kept in memory, and in the job's row.
_MOST_REPLY_BYTES = 16 * 2**20
_OLD_CODINGS = {"x-gzip": "gzip", "x-deflate": "deflate"}
_COMPRESSIONS = {"compress", "x-compress", "bzip2", "xz", "zstd"}
_ADVICE = {
    401: "The page needs a login. Save it from your browser and send the file.",
    402: "The page is behind a paywall. Save it from your browser and send the file.",
    403: "The site denies access to programs. Save the page from your browser and send the file.",
    404: "There is no such page. Check the address.",
    410: "The page has been removed.",
    429: "The site is limiting requests. Try again later.",
    451: "The page is withheld here for legal reasons.",
}

# By what OpenSSL's message holds, the first that fits.
_TLS_FAULTS = {
    "certificate has expired": "its certificate has expired",
    "mismatch, certificate": "its certificate is for another site",
    "CERTIFICATE_VERIFY_FAILED": "its certificate is not trusted",
    "[SSL": "no secure connection could be made",
}


class Downloader:
    """For one account's links, which take turns so as not to flood a site."""

    def __init__(self, settings: EngineSettings, format_of: FormatOf) -> None:
        self._settings = settings
        self._format_of = format_of
        self._room = asyncio.Semaphore(_AT_ONCE)
        self._hosts: defaultdict[str, asyncio.Semaphore] = defaultdict(
            lambda: asyncio.Semaphore(_AT_ONCE_FROM_A_HOST)
        )

    async def download(
        self, source: Source, folder: Path, progress: Callable[[float], None]
    ) -> Source:
        """The source with its link's file, or with the failure."""
        assert source.link
        target = replace(source, file=folder / f"download-{source.position}", failure=None)
        await asyncio.sleep(min(source.link.available_at - time.time(), _LONGEST_WAIT_SECONDS))
        try:
            with _explained(source.name):
                host = httpx2.URL(source.link.url).host
                async with self._hosts[host], self._room, asyncio.timeout(_DEADLINE_SECONDS):
                    if not source.link.pieces:
                        return await self._follow(target, progress)
                    return await self._join(target, progress)
        except GistmillError as failure:
            return replace(source, file=None, failure=failure)

    async def exchange(self, request: HttpRequest) -> HttpReply:
        """One request and its answer, whatever the status. No redirect is followed."""
        with _explained("the link"):
            host = httpx2.URL(request.url).host
        with _explained(host):
            async with (
                self._hosts[host],
                self._room,
                asyncio.timeout(self._settings.fetch_timeout_seconds),
                guarded_client(self._settings, None) as client,
                client.stream(
                    request.method, request.url, headers=request.headers, content=request.body
                ) as response,
            ):
                _settle_coding(response, host)
                body = bytearray()
                async for chunk in response.aiter_bytes():
                    body += chunk
                    if len(body) > _MOST_REPLY_BYTES:
                        message = f"{host} answered with over {_MOST_REPLY_BYTES:,} bytes."
                        raise GistmillError("too_large", message)
        for outdated in ("Content-Encoding", "Content-Length"):
            response.headers.pop(outdated, None)
        return HttpReply(response.status_code, response.headers.multi_items(), bytes(body))

    async def _join(self, source: Source, progress: Callable[[float], None]) -> Source:
        """The pieces of a recording, one after another in one file."""
        assert source.link
        urls = (source.link.url, *source.link.pieces)
        for index, url in enumerate(urls):
            piece = replace(source, link=replace(source.link, url=url))
            await self._follow(piece, lambda _: None, piece=index)
            progress((index + 1) / len(urls))
        return replace(source, link=Link(source.link.url, note=source.link.note))

    async def _follow(
        self, source: Source, progress: Callable[[float], None], piece: int | None = None
    ) -> Source:
        """Redirects are followed here because the client would read each one's body into memory."""
        link, seconds = source.link, self._settings.fetch_timeout_seconds
        assert link
        async with guarded_client(self._settings, seconds) as client:
            request = client.build_request("GET", link.url, headers=_ACCEPT | link.headers)
            for _ in range(MAX_REDIRECTS + 1):
                async with (
                    asyncio.timeout(seconds) as patience,
                    aclosing(await client.send(request, stream=True)) as response,
                ):
                    if response.next_request:
                        request = response.next_request
                        continue
                    if not response.is_success:
                        raise _refused(source.name, response)
                    _require_whole(response, source.name)
                    _settle_coding(response, source.name)
                    source = replace(source, charset=response.charset_encoding)
                    await self._save(response, source, progress, patience, piece)
                # What a browser would send this site next, should the page send it on.
                cookie = client.build_request("GET", request.url).headers.get("Cookie")
                headers = {"Cookie": cookie} if cookie else {}
                return replace(source, link=replace(link, url=str(request.url), headers=headers))
        raise redirects_too_often(source.name)

    async def _save(
        self,
        response: httpx2.Response,
        source: Source,
        progress: Callable[[float], None],
        patience: asyncio.Timeout,
        piece: int | None,
    ) -> None:
        settings, name = self._settings, source.name
        length = response.headers.get("Content-Length", "")
        promised = int(length) if length.isdecimal() else 0
        is_packed = response.headers.get("Content-Encoding", "identity") != "identity"
        small = min(_SMALL_BYTES, settings.max_document_bytes, settings.max_text_characters)
        format = None if piece is None else "recording"
        # The most generous limit applies until the format is told.
        limits.check_size(promised, "recording", name, settings)
        assert source.file
        with source.file.open("ab" if piece else "wb") as output:
            credited = output.tell()
            async for chunk in response.aiter_bytes():
                output.write(chunk)
                size = output.tell()
                if not format and size >= _HEAD_BYTES and max(size, promised) > small:
                    output.flush()
                    patience.reschedule(None)
                    format, credited = await self._format_of(source), 0
                limits.check_size(max(size, promised), format or "recording", name, settings)
                if is_packed:
                    limits.check_unpacked(size, name, settings)
                    # One read can unpack to a great deal, and other downloads share this thread.
                    await asyncio.sleep(0)
                if size - credited >= _STEP_BYTES and not patience.expired():
                    credited = size
                    now = asyncio.get_running_loop().time()
                    patience.reschedule(now + settings.fetch_timeout_seconds)
                if promised:
                    progress(min(response.num_bytes_downloaded / promised, 1))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except (TimeoutError, httpx2.TimeoutException):
        raise GistmillError(
            "timeout",
            f"{name} answered too slowly or not at all. Try again, or raise "
            "GISTMILL_FETCH_TIMEOUT_SECONDS.",
        ) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, ssl.SSLError, UnicodeError) as error:
        raise _broken(name, error) from None


def _require_whole(response: httpx2.Response, name: str) -> None:
    """No range is asked for, but some servers and caches send one all the same."""
    stated = response.headers.get("Content-Range", "")
    if response.status_code == httpx2.codes.PARTIAL_CONTENT:
        whole = re.fullmatch(r"bytes[ =]0-(\d{1,18})/(\d{1,18})", stated.strip())
        if not whole or int(whole[1]) + 1 != int(whole[2]):
            raise GistmillError(
                "fetch_failed",
                f"{name} answered 206 Partial Content, with only a part of the file. Save it from "
                "your browser and send the file.",
            )


def _settle_coding(response: httpx2.Response, name: str) -> None:
    """The client would pass on, still packed, a coding that it does not know by that name."""
    named = response.headers.get_list("Content-Encoding", split_commas=True)
    codings = [_OLD_CODINGS.get(own, own) for own in map(str.lower, named)]
    offered = response.request.headers.get_list("Accept-Encoding", split_commas=True)
    for coding in _COMPRESSIONS.intersection(codings).difference(offered):
        message = f"{name} came compressed as {coding}, which was not asked for. Send the file."
        raise GistmillError("fetch_failed", message)
    if codings:
        response.headers["Content-Encoding"] = ", ".join(codings)


def _refused(name: str, response: httpx2.Response) -> GistmillError:
    status = response.status_code
    is_passing = status in (408, 429) or status >= 500
    advice = _ADVICE.get(status, "Try again later." if is_passing else "Check the address.")
    answer = f"{status} {httpx2.codes.get_reason_phrase(status)}".strip()
    delay = _retry_delay(response.headers.get("Retry-After", "")) if is_passing else None
    return GistmillError("fetch_failed", f"{name} answered {answer}. {advice}", delay)


def _retry_delay(header: str) -> float | None:
    """Seconds to wait, or None if the server asks for longer than a job should."""
    seconds = seconds_asked(header)
    if seconds is None:
        return _RETRY_SECONDS
    return max(seconds, 1) if seconds <= _LONGEST_RETRY_SECONDS else None


def _broken(name: str, error: Exception) -> GistmillError:
    if isinstance(error, httpx2.ReadError | httpx2.WriteError | httpx2.RemoteProtocolError):
        message = f"{name} broke off or sent an invalid answer. Try again later."
        return GistmillError("fetch_failed", message, _RETRY_SECONDS)
    cause = str(error).rstrip(".")
    cause = next((plain for sign, plain in _TLS_FAULTS.items() if sign in cause), cause)
    if isinstance(error, httpx2.DecodingError):
        cause = "its compressed answer is damaged"
    return GistmillError("fetch_failed", f"Could not fetch {name}: {cause}. Check the address.")
