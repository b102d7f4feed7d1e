"""Getting from the network what a job's engine asked for."""

import asyncio
import json
import time
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from gistmill_engine.context import Link, Source
from gistmill_engine.fetch.download import Downloader
from gistmill_shared.errors import GistmillError
from gistmill_shared.store.leases import Lease
from gistmill_shared.store.scratch import job_folder
from gistmill_worker import messages
from gistmill_worker.keeper import Keeper, retry_delay
from gistmill_worker.replies import Failure, Origin, Replies
from gistmill_worker.report import Report
from gistmill_worker.side_engine import SideEngine

# For each source. An engine that asks for something new every time would otherwise never end.
_MOST_ROUNDS = 100


@dataclass
class _Share:
    """An account's own line for the network, so that its backlog holds up no other's."""

    downloader: Downloader


_shares: WeakValueDictionary[tuple[Keeper, str], _Share] = WeakValueDictionary()


class Errand:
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
        new = _Share(downloader)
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
                await asyncio.to_thread(self._store, got)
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

    def _store(self, source: Source) -> None:
        assert source.file
        assert source.link
        origin = Origin(link=source.link, charset=source.charset).model_dump_json()
        self._keeper.store(source.file, partial(self.lease.save_download, source.position, origin))
        source.file.unlink()


async def _format_of(engine: SideEngine, source: Source) -> str:
    """Only an engine looks into a stranger's file."""
    match await asyncio.to_thread(engine.ask, messages.TellFormat(source)):
        case messages.Format(name):
            return name
        case messages.Refused(code, message):
            raise GistmillError(code, message)
    return "recording"
