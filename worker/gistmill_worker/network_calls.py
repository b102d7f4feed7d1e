"""Getting from the network what a job's engine asked for."""

import asyncio
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from gistmill_engine.context import Link, Source
from gistmill_engine.fetch.download import Downloader
from gistmill_shared.errors import GistmillError
from gistmill_shared.network.chat_server import ChatServer
from gistmill_shared.schemas.chat import ChatReply, ChatRequest
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.leases import Lease
from gistmill_shared.store.quotas import over_quota, room_left
from gistmill_shared.store.scratch import job_folder
from gistmill_worker import messages
from gistmill_worker.keeper import Keeper, retry_delay
from gistmill_worker.preparing import task_of
from gistmill_worker.replies import Failure, Origin, Replies
from gistmill_worker.report import Report
from gistmill_worker.side_engine import SideEngine

# For each source. An engine that asks for something new every time would otherwise never end.
_MOST_ROUNDS = 100
_CHATS_AT_ONCE = 4
_PREVIEW_SECONDS = 1
_STORAGE_PAUSES = (1, 2, 4, 8, 15, *[30] * 19)


@dataclass
class _Share:
    """An account's own line for the network, so that its backlog holds up no other's."""

    downloader: Downloader
    chats: asyncio.Semaphore


_shares: WeakValueDictionary[tuple[Keeper, str], _Share] = WeakValueDictionary()


class NetworkCall:
    def __init__(
        self, keeper: Keeper, engine: SideEngine, lease: Lease, report: Report, need: messages.Need
    ) -> None:
        self.lease = replace(lease, sources=())
        self.report = report
        self._keeper = keeper
        self._engine = engine
        self._need = need
        self._names = [row.name for row in lease.sources]
        self._stored_replies: str | None = lease.job.replies
        self._skips_failed = bool(json.loads(lease.job.options).get("skip_failed"))
        self._scratch = job_folder(keeper.settings, lease.id, lease.claim)

    async def run(self) -> str:
        """The job's replies, as they are to be stored. Raises GistmillError to fail it."""
        downloader = Downloader(self._keeper.settings, partial(_format_of, self._engine))
        new = _Share(downloader, asyncio.Semaphore(_CHATS_AT_ONCE))
        share = _shares.setdefault((self._keeper, self.lease.account), new)
        replies = Replies.stored_as(self._stored_replies)
        replies.rounds += 1
        if replies.rounds > _MOST_ROUNDS * len(self._names):
            message = f"The job needed the network over {replies.rounds - 1:,} times."
            raise GistmillError("fetch_failed", message)
        match self._need:
            case messages.NeedsDownloads(links):
                await self._download_all(share.downloader, links, replies)
            case messages.NeedsExchange(key, request):
                try:
                    replies.exchanges[key] = await share.downloader.exchange(request)
                except GistmillError as error:
                    if retry_delay(error, self.lease.attempts):
                        raise
                    replies.exchanges[key] = Failure.of(error)
            case messages.NeedsChat(requests):
                async with share.chats:
                    replies.chats += await self._chat(requests, replies)
        return replies.model_dump_json()

    async def _download_all(
        self, downloader: Downloader, links: dict[int, Link], replies: Replies
    ) -> None:
        self._scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        fractions = dict.fromkeys(links, 0.0)
        passing: list[GistmillError] = []

        def note(position: int, fraction: float) -> None:
            fractions[position] = fraction
            mean = sum(fractions.values()) / len(fractions)
            self.report.stages.report("fetching", mean, time.monotonic())

        async def download(position: int, link: Link) -> None:
            wanted = Source(self._names[position], position=position, link=link)
            got = await downloader.download(wanted, self._scratch, partial(note, position))
            if not got.failure:
                replies.failed_downloads.pop(position, None)
                await self._store_patiently(got)
            elif retry_delay(got.failure, self.lease.attempts):
                passing.append(got.failure)
            elif self._skips_failed or link.note:
                replies.failed_downloads[position] = Failure.of(got.failure, link)
            else:
                raise got.failure

        try:
            async with asyncio.TaskGroup() as group:
                for position, link in links.items():
                    group.create_task(download(position, link))
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        if passing:
            # Only now, so that the others have been stored and are not fetched again.
            raise max(passing, key=lambda error: error.retry_after or 0)

    async def _store_patiently(self, source: Source) -> None:
        """Postponing the job would lose the download, and its link may work only once."""
        for pause in _STORAGE_PAUSES:
            with suppress(OSError):
                return await asyncio.to_thread(self._store, source)
            await asyncio.sleep(pause)
        return await asyncio.to_thread(self._store, source)

    def _store(self, source: Source) -> None:
        assert source.file
        assert source.link
        settings = self._keeper.settings
        # Links are accepted before their sizes are known, so many could each go past the limit.
        with suppress(*OUTAGE):
            if room_left(self._keeper.database, settings, self.lease.account) < 0:
                raise GistmillError("rate_limited", over_quota(settings).message)
        origin = Origin(link=source.link, charset=source.charset).model_dump_json()
        self._keeper.store(source.file, partial(self.lease.save_download, source.position, origin))
        source.file.unlink()

    async def _chat(self, requests: Sequence[ChatRequest], replies: Replies) -> list[ChatReply]:
        """Meanwhile the job is run now and then on the words so far, to show its sentences."""
        heard: dict[ChatRequest, ChatReply] = {}
        has_news = asyncio.Event()

        def hear(reply: ChatReply) -> None:
            heard[reply.request] = reply
            if not reply.request.is_probe:
                has_news.set()

        async def preview() -> None:
            pause: float = _PREVIEW_SECONDS
            while True:
                await asyncio.sleep(pause)
                await has_news.wait()
                has_news.clear()
                began = time.monotonic()
                so_far = replies.model_copy(update={"chats": [*replies.chats, *heard.values()]})
                await asyncio.to_thread(self._preview, so_far)
                pause = max(_PREVIEW_SECONDS, time.monotonic() - began)

        previewing = asyncio.create_task(preview())
        try:
            return await ChatServer.of(self._keeper.settings).ask(requests, hear)
        finally:
            previewing.cancel()

    def _preview(self, replies: Replies) -> None:
        def hear(message: messages.Message) -> bytes | None:
            if isinstance(message, messages.WantDerived):
                return self._keeper.derived(self.lease, message)
            if isinstance(message, messages.Show):
                shown.append(message)
            elif isinstance(message, messages.Progress) and message.stage == "summarizing":
                self.report.hear(message)
            return None

        shown: list[messages.Show] = []
        with suppress(*OUTAGE):
            if lease := self.lease.read_again():
                task = task_of(lease, {}, self._scratch)
                self._engine.ask(
                    replace(task, replies=replies.model_dump_json(), is_slow=False), hear
                )
        if shown:
            self.report.hear(shown[-1])


async def _format_of(engine: SideEngine, source: Source) -> str:
    """Only an engine looks into a stranger's file."""
    match await asyncio.to_thread(engine.ask, messages.TellFormat(source)):
        case messages.Format(name):
            return name
        case messages.Refused(code, message):
            raise GistmillError(code, message)
    return "recording"
