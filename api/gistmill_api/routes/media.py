"""Recordings and reels, in the ranges that a player asks for."""

import re
from typing import Annotated, Any

from fastapi import APIRouter, Header, Response
from fastapi.responses import StreamingResponse

from gistmill_api.auth import Account, Viewer
from gistmill_api.problems import documented, problem
from gistmill_api.routes.jobs import JobId
from gistmill_api.routes.outputs import Position
from gistmill_api.service import Service
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import MediaToken
from gistmill_shared.store import tokens
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.jobs import get_job, get_source

router = APIRouter(
    prefix="/v1/jobs/{id}", tags=["Outputs"], responses=documented(401, 404, 422, 429, 503)
)

Range = Annotated[str, Header(alias="Range", description="One range of bytes.")]

_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")
_PLAYABLE: dict[str, Any] = {"content": {"audio/*": {}, "video/*": {}}}
_RESPONSES = documented(409, 416) | {200: _PLAYABLE, 206: _PLAYABLE}


@router.post("/media-token")
def issue_token(job_id: JobId, account: Account, service: Service) -> MediaToken:
    """A token that opens this job's `media` and `reel` for an hour, for a `<video>` tag."""
    return tokens.issue(service.database, account, job_id)


@router.get("/media", response_class=Response, responses=_RESPONSES)
def get_media(
    job_id: JobId, account: Viewer, service: Service, source: Position = 0, wanted: Range = ""
) -> Response:
    """The original recording."""
    stored = get_source(service.database, account, job_id, source)
    if stored.document is None and stored.text is None:
        raise GistmillError("not_ready", f"{stored.name} has not been read. See the job's status.")
    if not (stored.document and stored.document.media_type and stored.blob):
        raise GistmillError("not_found", f"{stored.name} is not a recording, or is no longer kept.")
    return _play(service.blobs, stored.blob, stored.document.media_type, wanted)


@router.get("/reel", response_class=Response, responses=_RESPONSES)
def get_reel(job_id: JobId, account: Viewer, service: Service, wanted: Range = "") -> Response:
    """The chosen moments, cut into one MP4 or M4A."""
    job = get_job(service.database, account, job_id)
    if not job.ended:
        raise GistmillError("not_ready", f"The job is {job.status}. Wait for it to end.")
    if job.reel is None:
        raise GistmillError("not_found", "The job has no reel. Ask for one with `include=reel`.")
    suffix = job.reel.rpartition(".")[2]
    response = _play(
        service.blobs, job.reel, "audio/mp4" if suffix == "m4a" else "video/mp4", wanted
    )
    response.headers["Content-Disposition"] = f'inline; filename="{job.id}.{suffix}"'
    return response


def _play(blobs: Blobs, key: str, media_type: str, wanted: str) -> Response:
    size = blobs.size(key)
    start, end, status = 0, size, 200
    headers = {"Accept-Ranges": "bytes", "Cache-Control": "private", "ETag": f'"{key}"'}
    # Anything but one range is answered with the whole file, as HTTP allows.
    if (match := _RANGE.fullmatch(wanted.strip())) and any(match.groups()):
        first, last = match.groups()
        start = int(first) if first else max(size - int(last), 0)
        end = min(int(last) + 1, size) if first and last else size
        if start >= end:
            error = GistmillError("invalid_request", f"That range is outside the {size:,} bytes.")
            return problem(error, 416, {"Content-Range": f"bytes */{size}"})
        status, headers["Content-Range"] = 206, f"bytes {start}-{end - 1}/{size}"
    headers["Content-Length"] = str(end - start)
    return StreamingResponse(blobs.stream(key, (start, end)), status, headers, media_type)
