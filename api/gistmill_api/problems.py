"""Every refusal as an RFC 9457 problem with a stable code."""

import logging
import math
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from gistmill_shared.errors import Code, GistmillError
from gistmill_shared.logs import request_id
from gistmill_shared.schemas.fields import storable
from gistmill_shared.store.counters import tally
from gistmill_shared.store.database import OUTAGE

log = logging.getLogger(__name__)

MEDIA_TYPE = "application/problem+json"
_STATUSES: dict[Code, int] = {
    "unauthorized": 401,
    "not_found": 404,
    "timeout": 408,
    "not_ready": 409,
    "idempotency_conflict": 409,
    "too_large": 413,
    "rate_limited": 429,
    "unavailable": 503,
}


class Problem(BaseModel):
    type: str = "about:blank"
    title: str
    status: int
    code: Code
    detail: str


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """OpenAPI's entries for the refusals that a route can give."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {
        status: {"description": HTTPStatus(status).phrase, "content": content}
        for status in statuses
    }


def problem(
    error: GistmillError, status: int | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    status = status or _STATUSES.get(error.code, 422)
    headers = dict(headers or {})
    if status == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if status == 408:
        headers["Connection"] = "close"
    if error.retry_after is not None:
        headers["Retry-After"] = str(math.ceil(error.retry_after))
    title = HTTPStatus(status).phrase
    body = Problem(title=title, status=status, code=error.code, detail=storable(error.message))
    return Response(body.model_dump_json(), status, headers, MEDIA_TYPE)


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case GistmillError():
            tally(request.state.backend.database).count("requests_refused", error.code)
            return problem(error)
        case RequestValidationError():
            causes = (f"`{fault['loc'][-1]}`: {fault['msg']}." for fault in error.errors())
            return problem(GistmillError("invalid_request", " ".join(causes)))
        case HTTPException(status_code=status):
            code: Code = "not_found" if status == 404 else "invalid_request"
            detail = f"{error.detail}. The routes are listed at /docs."
            return problem(GistmillError(code, detail), status, error.headers)
        case ClientDisconnect():
            return problem(GistmillError("invalid_request", "The request was cut short."))
    log.warning("The database or the file store failed", exc_info=error)
    message = "The database or the file store is away or full. Try again shortly."
    return problem(GistmillError("unavailable", message, retry_after=5))


async def _apologize(request: Request, error: Exception) -> Response:
    """This runs outside every middleware. The server logs the error afterwards."""
    identity = request_id.get() or ""
    message = f"The server met a fault of its own. Its log has more, under {identity}."
    return problem(GistmillError("crashed", message), 500, {"X-Request-Id": identity})


def answer_with_problems(app: FastAPI) -> None:
    refusals = (GistmillError, RequestValidationError, HTTPException, ClientDisconnect)
    for kind in (*refusals, *OUTAGE, OSError):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(Exception, _apologize)
