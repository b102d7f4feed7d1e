"""What a job made besides its result."""

from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from gistmill_api.auth import Account
from gistmill_api.problems import documented
from gistmill_api.routes.jobs import JobId
from gistmill_api.service import Service
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.submissions import MAX_SOURCES
from gistmill_shared.store.jobs import get_source

router = APIRouter(
    prefix="/v1/jobs/{id}", tags=["Outputs"], responses=documented(401, 404, 409, 422, 503)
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
