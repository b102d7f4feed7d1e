"""The Model Context Protocol, with the usual key and limits."""

from importlib import import_module

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from gistmill_api.auth import Account
from gistmill_api.bodies import SMALL_BYTES, json_of, read_body
from gistmill_api.service import Service

router = APIRouter()


@router.post("/mcp", include_in_schema=False)
async def call(request: Request, account: Account, service: Service) -> Response:
    body = await read_body(request, service, account)
    if len(body) > SMALL_BYTES:
        # The SDK would parse any number of values.
        await run_in_threadpool(json_of, body)
    # Loading the SDK takes a while, which other requests should not wait for.
    over_http = await run_in_threadpool(import_module, "gistmill_api.assistants.over_http")
    answer: Response = over_http.Answer(service, account, body)
    return answer
