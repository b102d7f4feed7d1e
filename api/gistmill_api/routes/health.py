"""Whether the service is alive and can take jobs."""

from fastapi import APIRouter
from sqlalchemy import select

from gistmill_api.problems import documented
from gistmill_api.service import Service

router = APIRouter(tags=["Health"])


@router.get("/healthz")
async def alive() -> dict[str, str]:
    return {"status": "alive"}


@router.get("/readyz", responses=documented(503))
def ready(service: Service) -> dict[str, str]:
    with service.database.read() as connection:
        connection.execute(select(1))
    return {"status": "ready"}
