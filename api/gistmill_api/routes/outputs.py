"""What a job made besides its result."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse

from gistmill_api.auth import Account
from gistmill_api.problems import documented
from gistmill_api.routes.jobs import JobId
from gistmill_api.service import Service
from gistmill_shared import exports
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Job
from gistmill_shared.schemas.submissions import MAX_SOURCES
from gistmill_shared.store.jobs import get_job, get_source

router = APIRouter(
    prefix="/v1/jobs/{id}", tags=["Outputs"], responses=documented(401, 404, 409, 422, 429, 503)
)

Position = Annotated[int, Query(ge=0, le=MAX_SOURCES, description="Which source, from 0.")]


@router.get("/text", response_class=PlainTextResponse)
def get_text(job_id: JobId, account: Account, service: Service, source: Position = 0) -> str:
    """The extracted text or transcript, which the result's offsets index."""
    stored = get_source(service.database, account, job_id, source)
    text = stored.document.text if stored.document else stored.text
    if text is None:
        raise GistmillError("not_ready", f"{stored.name} has not been read. See the job's status.")
    return text


@router.get(
    "/export",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind in exports.MEDIA_TYPES.values()}}},
)
def export(
    job_id: JobId,
    account: Account,
    service: Service,
    format: exports.Format = "txt",
    source: Position = 0,
) -> Response:
    """The summary (`txt`, `md`), the answers (`csv`), or a source's transcript (`srt`, `vtt`)."""
    job = Job.model_validate_json(get_job(service.database, account, job_id).json)
    if job.result is None:
        raise GistmillError("not_ready", f"The job is {job.status}, and has no result.")
    body = exports.export(
        format, job.result, lambda: get_source(service.database, account, job_id, source).document
    )
    headers = {"Content-Disposition": f'attachment; filename="{job.id}.{format}"'}
    return Response(body, 200, headers, f"{exports.MEDIA_TYPES[format]}; charset=utf-8")
