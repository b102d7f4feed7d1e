"""How the engine gets what is on the web. In a worker, it is not the engine that waits for it."""

import re
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from gistmill_engine.context import Context, HttpReply, HttpRequest, Link, Source
from gistmill_engine.fetch.redirects import MAX_REDIRECTS, forwarded_to, redirects_too_often

T = TypeVar("T")

_VIDEO_SITE = re.compile(r"https?://((www|m|music|player)\.)?(youtube\.com|youtu\.be|vimeo\.com)/")


def download_links(sources: Sequence[Source], context: Context) -> list[Source]:
    """The same sources, after downloading at once all whose URLs have yet to be tried."""
    wanted = [own for own in sources if own.url and not (own.document or own.file or own.failure)]
    wanted = [own for own in wanted if not is_video_site(own.url or "")]
    got = {own.position: own for own in _download(wanted, context)} if wanted else {}
    return [got.get(source.position, source) for source in sources]


def is_video_site(url: str) -> bool:
    """Its pages hold no article, and may show a program only a wall. So they are not fetched."""
    return bool(_VIDEO_SITE.match(url))


def fetch(source: Source, context: Context) -> Source:
    """The source with the file of its `link`, or else its URL. Raises if that cannot be had."""
    while True:
        if not (source.file or source.failure):
            (source,) = _download([source], context)
        if source.failure:
            raise source.failure
        if not (onward := forwarded_to(source)):
            return source
        if onward.hops > MAX_REDIRECTS:
            raise redirects_too_often(source.name)
        source = replace(source, file=None, link=onward)


def exchange(request: HttpRequest, context: Context) -> HttpReply:
    """For small requests. It follows no redirect and keeps no cookie."""
    if reply := context.reply_to(request):
        return reply
    from gistmill_engine.fetch.download import Downloader

    return _wait_for(partial(Downloader(context.settings, _format_of).exchange, request))


def _download(sources: Sequence[Source], context: Context) -> list[Source]:
    linked = [replace(source, link=source.link or Link(source.url or "")) for source in sources]
    context.progress("fetching", 0)
    context.leave_to_download(linked)
    import asyncio

    from gistmill_engine.fetch.download import Downloader

    downloader, fractions = Downloader(context.settings, _format_of), [0.0] * len(linked)

    def report(index: int, fraction: float) -> None:
        fractions[index] = fraction
        context.progress("fetching", sum(fractions) / len(fractions))

    async def download_all() -> list[Source]:
        each = (
            downloader.download(source, context.scratch(), partial(report, index))
            for index, source in enumerate(linked)
        )
        return await asyncio.gather(*each)

    return _wait_for(download_all)


async def _format_of(source: Source) -> str:
    from gistmill_engine.readers.detection import format_of

    assert source.file
    return format_of(source.file, source.name, charset=source.charset)


def _wait_for(work: Callable[[], Coroutine[Any, Any, T]]) -> T:
    """Where an event loop runs already, as in a notebook, another needs a thread of its own."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor
    from contextlib import suppress

    running = None
    with suppress(RuntimeError):
        running = asyncio.get_running_loop()
    if running is None:
        return asyncio.run(work())
    pool = ThreadPoolExecutor(1)
    done = pool.submit(asyncio.run, work())
    pool.shutdown(wait=False)  # An interrupt is not to wait for it.
    return done.result()
