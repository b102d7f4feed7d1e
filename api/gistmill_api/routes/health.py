"""Whether the service is alive and can take jobs."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel, Field

from gistmill_api.problems import documented
from gistmill_api.service import Service
from gistmill_shared.errors import GistmillError
from gistmill_shared.logs import reason_for
from gistmill_shared.schemas.jobs import Queue
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.folder import check_writable
from gistmill_shared.store.queues import is_unattended

log = logging.getLogger(__name__)
router = APIRouter(tags=["Health"])

_JOB_QUEUES: tuple[Queue, ...] = ("quick", "slow")


class Readiness(BaseModel):
    status: Literal["ready", "degraded"]
    missing: list[str] = Field(description="Jobs are accepted without these, but may wait or fail.")


# Uptime monitors ask with HEAD.
@router.head("/healthz", include_in_schema=False)
@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "alive"}


@router.head("/readyz", include_in_schema=False)
@router.get("/readyz", responses=documented(503))
def ready(service: Service) -> Readiness:
    """503 when a job could not be stored, naming what is missing."""
    faults, unattended = [], list[Queue]()

    def look_at_database() -> None:
        service.database.check()
        unattended.extend(queue for queue in _JOB_QUEUES if is_unattended(service.database, queue))

    checks: dict[str, Callable[[], None]] = {
        "the database": look_at_database,
        "the data folder": partial(check_writable, service.settings.data_dir),
        "the file storage": service.blobs.check,
    }
    for part, check in checks.items():
        try:
            check()
        except (*OUTAGE, OSError) as error:
            log.warning("Cannot use %s", part, exc_info=True)
            faults.append(f"{part} ({reason})" if (reason := reason_for(error)) else part)
    if faults:
        raise GistmillError("unavailable", f"Cannot use {' or '.join(faults)}.", retry_after=5)
    missing = [name for name, is_there in service.probes.items() if not is_there()]
    missing += [f"a worker for the {queue} queue" for queue in unattended]
    return Readiness(status="degraded" if missing else "ready", missing=missing)
