"""Putting the application together."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from fastapi import FastAPI

from gistmill_api.openapi import add_body_schemas
from gistmill_api.problems import answer_with_problems
from gistmill_api.routes import health, jobs, outputs, webhooks
from gistmill_api.service import Backend
from gistmill_api.waiting import Waiters
from gistmill_shared.settings import Settings
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import Database
from gistmill_shared.store.endings import listen


def create_app(settings: Settings, database: Database) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Backend]]:
        waiters, stop = Waiters(), threading.Event()
        if database.is_postgresql:
            listening = (database, waiters.announce_all, stop)
            threading.Thread(target=listen, args=listening, daemon=True).start()
        database.announce = waiters.announce
        yield {"backend": Backend(settings, database, Blobs(settings), waiters)}
        stop.set()

    app = FastAPI(
        title="Gistmill",
        summary="Summaries of text, articles, documents, audio and video.",
        version=version("gistmill"),
        lifespan=lifespan,
        redoc_url=None,
    )
    for routes in (jobs, outputs, webhooks, health):
        app.include_router(routes.router)
    answer_with_problems(app)
    add_body_schemas(app)
    return app
