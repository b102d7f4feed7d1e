"""Where a source's headings, pages and speakers fall in its text, so that it can be displayed."""

import re
from collections.abc import Iterator

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gistmill_api.auth import Account
from gistmill_api.problems import documented
from gistmill_api.routes.jobs import JobId
from gistmill_api.routes.outputs import Position
from gistmill_api.service import Service
from gistmill_shared.schemas.documents import Block, BlockKind, Document
from gistmill_shared.store.jobs import get_source

router = APIRouter(
    prefix="/v1/jobs/{id}", tags=["Outputs"], responses=documented(401, 404, 422, 503)
)
# About a minute of speech, ending at a sentence if it can, or else at a word.
_PIECE = re.compile(r"(?s).{300,900}(?:[.!?।؟]\s+|[。！？])|.{300,900}\s+|.{900}")
_LONGEST_TIMED = 1200


class LayoutBlock(BaseModel):
    start: int
    end: int
    kind: BlockKind
    speaker: str | None
    start_time: float | None


class LayoutPage(BaseModel):
    start: int
    number: int


class LayoutPart(BaseModel):
    """Where a message starts, or one of its attachments."""

    start: int
    sent_at: str | None
    attachment: str | None


class Layout(BaseModel):
    """Offsets are code points into the source's extracted text."""

    blocks: list[LayoutBlock] = []
    pages: list[LayoutPage] = []
    parts: list[LayoutPart] = []
    media_type: str | None = Field(default=None, description="Set for a recording.")


def _shown_blocks(document: Document) -> Iterator[Block]:
    """A long stretch of speech is cut up, so that each piece has a time of its own."""
    for block in document.blocks:
        while document.cues and block.end - block.start > _LONGEST_TIMED:
            piece = _PIECE.match(document.text, block.start, block.end - 1)
            assert piece
            yield block._replace(end=piece.end())
            block = block._replace(start=piece.end())
        yield block


@router.get("/layout")
def get_layout(job_id: JobId, account: Account, service: Service, source: Position = 0) -> Layout:
    """The blocks and pages of a file or URL. Empty until it is read, and for submitted text."""
    document = get_source(service.database, account, job_id, source).document
    if document is None:
        return Layout()
    return Layout(
        blocks=[
            LayoutBlock(**block._asdict(), start_time=document.times_of(block.start, block.end)[0])
            for block in _shown_blocks(document)
        ],
        pages=[LayoutPage(**page._asdict()) for page in document.pages],
        parts=[LayoutPart(**part._asdict()) for part in document.parts],
        media_type=document.media_type,
    )
