"""Putting the application together."""

import threading
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from gistmill_api.access_log import AccessLog
from gistmill_api.connections import AnswerAtShutdown
from gistmill_api.group_commit import GroupCommit
from gistmill_api.keyring import Keyring
from gistmill_api.openapi import add_body_schemas
from gistmill_api.problems import answer_with_problems
from gistmill_api.rates import RateLimiter
from gistmill_api.routes import (
    choices,
    health,
    jobs,
    layout,
    mcp,
    media,
    metrics,
    outputs,
    webhooks,
)
from gistmill_api.routes.page import add_page
from gistmill_api.service import Backend
from gistmill_api.upload_quota import UploadQuota
from gistmill_api.waiters import Waiters
from gistmill_shared.settings import Settings
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import Database
from gistmill_shared.store.endings import listen
from gistmill_shared.store.events import job_ended


def create_app(
    settings: Settings, database: Database, probes: Mapping[str, Callable[[], bool]]
) -> FastAPI:
    blobs = Blobs(settings, database)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Backend]]:
        waiters, stop = Waiters(), threading.Event()
        if database.is_postgresql:
            listening = (database, waiters.announce_all, stop)
            threading.Thread(target=listen, args=listening, daemon=True).start()
        app.state.waiters = waiters
        keyring = Keyring(database, settings)
        commits = GroupCommit(database, settings)
        rates = RateLimiter(database, settings.max_requests_per_minute)
        backend = Backend(
            settings,
            database,
            blobs,
            waiters,
            keyring,
            commits,
            rates,
            UploadQuota(settings),
            probes,
        )
        with job_ended.connected(waiters.announce):
            yield {"backend": backend}
        stop.set()

    app = FastAPI(
        title="Gistmill",
        summary="Summaries of text, articles, documents, audio and video.",
        version=version("gistmill"),
        lifespan=lifespan,
        docs_url=None,
        redoc_url=None,
        # Behind a proxy, its redirect would send the key to a plain http address.
        redirect_slashes=False,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    for routes in (jobs, choices, layout, outputs, media, webhooks, health, metrics, mcp):
        app.include_router(routes.router)
    add_page(app)
    answer_with_problems(app)
    add_body_schemas(app)
    if settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin.rstrip("/") for origin in settings.cors_origins],
            allow_methods=["GET", "POST", "PATCH", "DELETE"],
            allow_headers=["Authorization", "Content-Type", "Idempotency-Key", "Range"],
            expose_headers=["Content-Disposition", "Location", "Retry-After", "X-Request-Id"],
        )
    app.add_middleware(AnswerAtShutdown)
    app.add_middleware(AccessLog)
    return app
