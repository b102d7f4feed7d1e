"""Downloading a source's URL to a file."""

import asyncio
import html
import re
import ssl
from dataclasses import replace
from pathlib import Path

import httpx2

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import limits
from gistmill_engine.readers.detection import HEAD_BYTES, format_of_head
from gistmill_shared.errors import GistmillError
from gistmill_shared.network.guard import guarded_client
from gistmill_shared.network.retry_after import seconds_asked

MAX_REDIRECTS = 20
_DEADLINE_SECONDS = 4 * 3600
# A server must send this much in each `fetch_timeout_seconds`, so dripping does not keep it alive.
_STEP_BYTES = 32_768
_QUICK_SECONDS = 5
_QUICK_BYTES = 32 * 2**20
_RETRY_SECONDS = 3
_LONGEST_RETRY_SECONDS = 6 * 3600

_ACCEPT = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8"}
_RECORDINGS = ("audio/", "video/")
# Link shorteners answer with a tiny page that sends the browser on.
_FORWARDING_PAGE_BYTES = 2048
_REFRESH = re.compile(
    rb"""<meta(?=[^>]*http-equiv=["']?refresh)[^>]*content=["'] *\d *; *url *= *'?([^"'>]+)""",
    re.IGNORECASE,
)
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


def fetch(source: Source, context: Context) -> Source:
    context.progress("fetching", 0)
    try:
        return asyncio.run(_watched(source, context))
    except (TimeoutError, httpx2.TimeoutException):
        raise GistmillError(
            "timeout",
            f"{source.name} answered too slowly or not at all. Try again, or raise "
            "GISTMILL_FETCH_TIMEOUT_SECONDS.",
        ) from None
    except (httpx2.HTTPError, httpx2.InvalidURL, ssl.SSLError, UnicodeError) as error:
        raise _broken(source.name, error) from None


async def _watched(source: Source, context: Context) -> Source:
    download = asyncio.create_task(_follow(source, context))
    await asyncio.wait([download], timeout=_QUICK_SECONDS)
    if not download.done():
        context.go_slow()
    return await asyncio.wait_for(download, _DEADLINE_SECONDS)


async def _follow(source: Source, context: Context) -> Source:
    """Redirects are followed here because the client would read each one's body into memory."""
    settings = context.settings
    file = context.scratch() / f"download-{source.position}"
    async with guarded_client(settings.allow_networks, settings.fetch_timeout_seconds) as client:
        request = client.build_request("GET", source.url or "", headers=_ACCEPT)
        for _ in range(MAX_REDIRECTS + 1):
            async with asyncio.timeout(settings.fetch_timeout_seconds) as patience:
                response = await client.send(request, stream=True)
                try:
                    if response.next_request:
                        request = response.next_request
                        continue
                    if not response.is_success:
                        raise _refused(source.name, response)
                    await _save(response, file, source.name, context, patience)
                finally:
                    await response.aclose()
            if not (onward := _forwarded_to(file, request.url)):
                return replace(source, file=file, charset=response.charset_encoding)
            request = client.build_request("GET", onward, headers=_ACCEPT)
    message = f"{source.name} redirects more than {MAX_REDIRECTS} times. Check the address."
    raise GistmillError("fetch_failed", message)


async def _save(
    response: httpx2.Response, file: Path, name: str, context: Context, patience: asyncio.Timeout
) -> None:
    settings = context.settings
    length = response.headers.get("Content-Length", "")
    promised = int(length) if length.isdecimal() else 0
    # The most generous limit applies until enough has come to tell the format.
    format, head, credited = "recording", b"", 0
    limits.check_size(promised, format, name, settings)
    if promised > _QUICK_BYTES or response.headers.get("Content-Type", "")[:6] in _RECORDINGS:
        context.go_slow()
    with file.open("wb") as output:
        async for chunk in response.aiter_bytes():
            size = output.tell() + len(chunk)
            if len(head) < HEAD_BYTES and len(head := (head + chunk)[:HEAD_BYTES]) == HEAD_BYTES:
                format = format_of_head(head, name, charset=response.charset_encoding)
            limits.check_size(max(size, promised), format, name, settings)
            if response.headers.get("Content-Encoding", "identity") != "identity":
                limits.check_unpacked(size, name, settings)
            output.write(chunk)
            if size - credited >= _STEP_BYTES and not patience.expired():
                credited = size
                patience.reschedule(
                    asyncio.get_running_loop().time() + settings.fetch_timeout_seconds
                )
            if promised:
                context.progress("fetching", min(response.num_bytes_downloaded / promised, 1))


def _forwarded_to(file: Path, url: httpx2.URL) -> httpx2.URL | None:
    if file.stat().st_size > _FORWARDING_PAGE_BYTES:
        return None
    page = file.read_bytes()
    found = _REFRESH.search(page)
    if not found or len(re.sub(rb"(?is)<script.*?</script>|<[^>]*>", b" ", page).split()) > 40:
        return None
    onward = url.join(html.unescape(found[1].decode(errors="replace")).strip())
    return None if onward == url else onward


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
