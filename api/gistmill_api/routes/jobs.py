"""Submitting jobs, waiting for them, and managing them."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool

from gistmill_api.auth import Account
from gistmill_api.intake import read_job
from gistmill_api.openapi import SUBMISSION_BODY
from gistmill_api.problems import documented
from gistmill_api.service import Backend, Service
from gistmill_shared.schemas.fields import Storable
from gistmill_shared.schemas.jobs import Job, JobPage, Status
from gistmill_shared.store import jobs
from gistmill_shared.store.jobs import StoredJob
from gistmill_shared.store.submitting import submit

router = APIRouter(prefix="/v1/jobs", tags=["Jobs"], responses=documented(401, 422, 503))

JobId = Annotated[str, Path(alias="id"), Storable]
Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the job to end.")]


def _json(body: str, status: int = 200, **headers: str) -> Response:
    return Response(body, status, headers, "application/json")


async def _until_ended(
    service: Backend, account: str, job: StoredJob, ended: asyncio.Event, seconds: float
) -> StoredJob:
    deadline = asyncio.get_running_loop().time() + seconds
    while not job.ended and asyncio.get_running_loop().time() < deadline:
        with suppress(TimeoutError):
            async with asyncio.timeout_at(deadline):
                await ended.wait()
        ended.clear()
        job = await run_in_threadpool(jobs.get_job, service.database, account, job.id)
    return job


@router.post(
    "",
    status_code=202,
    response_model=Job,
    responses={200: {"model": Job, "description": "It ended within `wait`"}}
    | documented(404, 409, 413),
    openapi_extra=SUBMISSION_BODY,
)
async def submit_job(
    request: Request, account: Account, service: Service, wait: Wait = 0
) -> Response:
    """Summarize text, a URL, files, or an earlier job's documents."""
    new = await read_job(request, service)
    with service.waiters.watching(new.id) as ended:
        job = await run_in_threadpool(submit, service.database, account, new)
        job = await _until_ended(service, account, job, ended, wait)
    return _json(job.json, 200 if job.ended else 202, Location=f"/v1/jobs/{job.id}")


@router.get("", response_model=JobPage)
def list_jobs(
    account: Account,
    service: Service,
    status: Status | None = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
    cursor: Annotated[str | None, Query(pattern="^job_[0-9a-f]+$")] = None,
) -> Response:
    """Newest first, without results."""
    found = jobs.list_jobs(service.database, account, status, limit + 1, cursor)
    next_cursor = f'"{found[limit - 1].id}"' if len(found) > limit else "null"
    listed = ",".join(job.json for job in found[:limit])
    return _json(f'{{"jobs":[{listed}],"next_cursor":{next_cursor}}}')


@router.get("/{id}", response_model=Job, responses=documented(404))
async def get_job(job_id: JobId, account: Account, service: Service, wait: Wait = 0) -> Response:
    with service.waiters.watching(job_id) as ended:
        job = await run_in_threadpool(jobs.get_job, service.database, account, job_id)
        return _json((await _until_ended(service, account, job, ended, wait)).json)


@router.post("/{id}/cancel", response_model=Job, responses=documented(404))
def cancel_job(job_id: JobId, account: Account, service: Service) -> Response:
    """Stop the job. One that has already ended is returned as it is."""
    return _json(jobs.cancel_job(service.database, account, job_id).json)


@router.delete("/{id}", status_code=204, responses=documented(404))
def delete_job(job_id: JobId, account: Account, service: Service) -> None:
    """Remove the job and everything it stored."""
    jobs.delete_job(service.database, service.blobs, account, job_id)
