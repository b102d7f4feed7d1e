"""Storing an account's simultaneous submissions in one transaction.

An account's submissions take turns, and each waits for the disk. So those that arrive while one
is being stored go in together, and each is still answered only after its commit.
"""

import asyncio
from typing import NamedTuple

from fastapi.concurrency import run_in_threadpool

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.submissions import MAX_BATCH
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import Database
from gistmill_shared.store.jobs import StoredJob
from gistmill_shared.store.submitting import NewJob, submit


class _Waiting(NamedTuple):
    job: NewJob
    answer: asyncio.Future[StoredJob]


class GroupCommit:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._waiting: dict[str, list[_Waiting]] = {}
        self._storing: dict[str, asyncio.Task[None]] = {}

    async def submit(self, account: str, job: NewJob) -> StoredJob:
        answer: asyncio.Future[StoredJob] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(account, []).append(_Waiting(job, answer))
        if account not in self._storing:
            self._storing[account] = asyncio.create_task(self._store_all(account))
        return await asyncio.shield(answer)

    async def _store_all(self, account: str) -> None:
        try:
            while waiting := self._waiting.pop(account, None):
                for start in range(0, len(waiting), MAX_BATCH):
                    await self._store(account, waiting[start : start + MAX_BATCH])
        finally:
            del self._storing[account]

    async def _store(self, account: str, group: list[_Waiting]) -> None:
        new = [one.job for one in group]
        try:
            stored = await run_in_threadpool(submit, self._database, self._settings, account, new)
        except Exception as error:
            for one in group:
                # A refusal may be of only one of them.
                if isinstance(error, GistmillError) and len(group) > 1:
                    await self._store(account, [one])
                else:
                    one.answer.set_exception(error)
        else:
            by_id = {job.id: job for job in stored}
            for one in group:
                one.answer.set_result(by_id[one.job.id])
