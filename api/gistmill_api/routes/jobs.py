"""Submitting jobs, waiting for them, and managing them."""

import logging
from typing import Annotated

from fastapi import APIRouter, Header, Path, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BeforeValidator

from gistmill_api.auth import Account
from gistmill_api.bodies import read_json
from gistmill_api.intake import accept_batch, accept_one, accept_retry
from gistmill_api.long_polling import get_when_ended, until_all_ended, until_ended
from gistmill_api.openapi import BATCH_BODY, CHANGES_BODY, SUBMISSION_BODY
from gistmill_api.problems import documented
from gistmill_api.service import Backend, Service, backend_of
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.changes import JobChanges
from gistmill_shared.schemas.fields import Storable, parse
from gistmill_shared.schemas.jobs import Job, JobPage, Jobs, Status
from gistmill_shared.store import jobs
from gistmill_shared.store.deleting import delete_jobs
from gistmill_shared.store.jobs import StoredJob
from gistmill_shared.store.renaming import rename

log = logging.getLogger(__name__)
router = APIRouter(prefix="/v1/jobs", tags=["Jobs"], responses=documented(401, 422, 429, 503))

JobId = Annotated[str, Path(alias="id"), Storable]
Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the job to end.")]
IdempotencyKey = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="Send the same key with the same request to get the same job.",
    ),
]
_PAGE_SIZE = 50
_SEARCH = "Only jobs whose name, file names or text hold all these words."
# A loop over pages often begins with `?cursor=`.
_BLANK_IS_ABSENT = BeforeValidator(lambda value: value or None)
_SUBMITTED = {200: {"model": Job, "description": "It ended within `wait`"}} | documented(
    404, 408, 409, 413
)


def _json(body: str, status: int = 200, **headers: str) -> Response:
    return Response(body, status, headers, "application/json")


async def _accepted(service: Backend, account: str, job: StoredJob, wait: float) -> Response:
    log.info("Accepted a job", extra={"job": job.id})
    job = await until_ended(service, account, job, wait)
    return _json(job.json, 200 if wait and job.ended else 202, Location=f"/v1/jobs/{job.id}")


def _refuse_options_in_query(request: Request) -> None:
    if name := next((name for name in request.query_params if name != "wait"), None):
        raise GistmillError(
            "invalid_request", f"`{name}` is not read from the address. Options go in the body."
        )


def _listed(found: list[StoredJob]) -> str:
    return f'"jobs":[{",".join(job.json for job in found)}]'


@router.post(
    "", status_code=202, response_model=Job, responses=_SUBMITTED, openapi_extra=SUBMISSION_BODY
)
async def submit_job(
    request: Request, account: Account, wait: Wait = 0, key: IdempotencyKey = None
) -> Response:
    """Summarize text, a URL, files, or an earlier job's documents."""
    service = await backend_of(request)
    _refuse_options_in_query(request)
    return await _accepted(service, account, await accept_one(request, service, account, key), wait)


@router.post(
    "/batch",
    status_code=202,
    response_model=Jobs,
    responses=_SUBMITTED | {200: {"model": Jobs, "description": "All ended within `wait`"}},
    openapi_extra=BATCH_BODY,
)
async def submit_batch(
    request: Request, account: Account, service: Service, wait: Wait = 0, key: IdempotencyKey = None
) -> Response:
    """Submit up to 1,000 jobs, all or none. They come back in the same order."""
    _refuse_options_in_query(request)
    body = await read_json(request, service, account)
    found = await run_in_threadpool(accept_batch, body, service, account, key)
    found = await until_all_ended(service, account, found, wait)
    all_ended = wait and all(job.ended for job in found)
    return _json(f"{{{_listed(found)}}}", 200 if all_ended else 202)


@router.post("/{id}/retry", status_code=202, response_model=Job, responses=_SUBMITTED)
async def retry_job(
    job_id: JobId, account: Account, service: Service, wait: Wait = 0, key: IdempotencyKey = None
) -> Response:
    """Run a failed or canceled job again, as a new job, with no new upload."""
    job = await run_in_threadpool(accept_retry, job_id, service, account, key)
    return await _accepted(service, account, job, wait)


@router.get("", response_model=JobPage)
def list_jobs(
    account: Account,
    service: Service,
    status: Annotated[Status | None, _BLANK_IS_ABSENT] = None,
    limit: Annotated[int | None, Query(ge=1, le=1000), _BLANK_IS_ABSENT] = _PAGE_SIZE,
    cursor: Annotated[str | None, Query(pattern="^job_[0-9a-f]+$"), _BLANK_IS_ABSENT] = None,
    q: Annotated[str | None, Query(max_length=1000, description=_SEARCH), Storable] = None,
) -> Response:
    """Newest first, without results."""
    limit = limit or _PAGE_SIZE
    found = jobs.list_jobs(service.database, account, status, limit + 1, cursor, q and q.strip())
    next_cursor = f'"{found[limit - 1].id}"' if len(found) > limit else "null"
    return _json(f'{{{_listed(found[:limit])},"next_cursor":{next_cursor}}}')


@router.get("/{id}", response_model=Job, responses=documented(404))
async def get_job(request: Request, job_id: JobId, account: Account, wait: Wait = 0) -> Response:
    """The job. With `wait`, as soon as it ends."""
    job = await get_when_ended(await backend_of(request), account, job_id, wait)
    return _json(job.json)


@router.patch(
    "/{id}",
    response_model=Job,
    responses=documented(404, 408, 409, 413),
    openapi_extra=CHANGES_BODY,
)
async def change_job(
    request: Request, job_id: JobId, account: Account, service: Service
) -> Response:
    """Rename the job, or its speakers in all that is read from it and from jobs that reuse it."""
    changes = parse(JobChanges, await read_json(request, service, account))
    await run_in_threadpool(rename, service.database, account, job_id, changes)
    return _json((await run_in_threadpool(jobs.get_job, service.database, account, job_id)).json)


@router.post("/{id}/cancel", response_model=Job, responses=documented(404))
def cancel_job(job_id: JobId, account: Account, service: Service) -> Response:
    """Stop the job. One that has already ended is returned as it is."""
    return _json(jobs.cancel_job(service.database, account, job_id).json)


@router.delete("/{id}", status_code=204, responses=documented(404))
def delete_job(job_id: JobId, account: Account, service: Service) -> None:
    """Remove the job and everything it stored."""
    if not delete_jobs(service.database, service.blobs, account, [job_id]):
        raise jobs.no_such_job()
