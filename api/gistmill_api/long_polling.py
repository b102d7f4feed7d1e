"""Long polls: holding a request until its jobs have ended, or its time is up."""

import asyncio
from contextlib import suppress

from fastapi.concurrency import run_in_threadpool

from gistmill_api.service import Backend
from gistmill_shared.errors import GistmillError
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.jobs import StoredJob, get_job, get_jobs


async def get_when_ended(service: Backend, account: str, job_id: str, seconds: float) -> StoredJob:
    with service.waiters.watching(job_id) as ended:
        job = await run_in_threadpool(get_job, service.database, account, job_id)
        return await _follow(service, account, job, ended, seconds)


async def until_ended(service: Backend, account: str, job: StoredJob, seconds: float) -> StoredJob:
    """For a job that was just stored."""
    # An outage now must not look like a refusal, which would invite a second job.
    with suppress(*OUTAGE), service.waiters.watching(job.id) as ended:
        job = await _follow(service, account, job, ended, seconds)
    return job


async def until_all_ended(
    service: Backend, account: str, batch: list[StoredJob], seconds: float
) -> list[StoredJob]:
    """For jobs that were just stored. If one is deleted meanwhile, the wait is over."""
    found = {job.id: job for job in batch}

    def read_again(ids: list[str]) -> None:
        with service.database.read() as connection:
            found.update((job.id, job) for job in get_jobs(connection, ids))

    clock = asyncio.get_running_loop().time
    deadline = clock() + seconds
    with suppress(GistmillError, *OUTAGE):
        while not service.waiters.closed and clock() < deadline:
            if not (unfinished := [job.id for job in found.values() if not job.ended]):
                break
            # Jobs run oldest first, so once the last has ended nearly all have.
            await get_when_ended(service, account, unfinished[-1], deadline - clock())
            await run_in_threadpool(read_again, unfinished)
    return list(found.values())


async def _follow(
    service: Backend, account: str, job: StoredJob, ended: asyncio.Event, seconds: float
) -> StoredJob:
    clock = asyncio.get_running_loop().time
    deadline = clock() + seconds
    while not (job.ended or service.waiters.closed) and clock() < deadline:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await ended.wait()
        ended.clear()
        job = await run_in_threadpool(get_job, service.database, account, job.id)
    return job
