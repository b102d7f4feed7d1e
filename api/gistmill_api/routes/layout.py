"""Where a source's headings, pages and speakers fall in its text, so that it can be displayed."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gistmill_api.auth import Account
from gistmill_api.problems import documented
from gistmill_api.routes.jobs import JobId
from gistmill_api.routes.outputs import Position
from gistmill_api.service import Service
from gistmill_shared.schemas.documents import BlockKind
from gistmill_shared.store.jobs import get_source

router = APIRouter(
    prefix="/v1/jobs/{id}", tags=["Outputs"], responses=documented(401, 404, 422, 503)
)


class LayoutBlock(BaseModel):
    start: int
    end: int
    kind: BlockKind
    speaker: str | None
    start_time: float | None


class LayoutPage(BaseModel):
    start: int
    number: int


class Layout(BaseModel):
    """Offsets are code points into the source's extracted text."""

    blocks: list[LayoutBlock] = []
    pages: list[LayoutPage] = []
    media_type: str | None = Field(default=None, description="Set for a recording.")


@router.get("/layout")
def get_layout(job_id: JobId, account: Account, service: Service, source: Position = 0) -> Layout:
    """The blocks and pages of a file or URL. Empty until it is read, and for submitted text."""
    document = get_source(service.database, account, job_id, source).document
    if document is None:
        return Layout()
    return Layout(
        blocks=[
            LayoutBlock(**block._asdict(), start_time=document.times_of(block.start, block.end)[0])
            for block in document.blocks
        ],
        pages=[LayoutPage(**page._asdict()) for page in document.pages],
        media_type=document.media_type,
    )
