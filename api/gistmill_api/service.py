"""What every route works with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from gistmill_api.group_commit import GroupCommit
from gistmill_api.keyring import Keyring
from gistmill_api.rates import RateLimiter
from gistmill_api.upload_quota import UploadQuota
from gistmill_api.waiters import Waiters
from gistmill_shared.settings import Settings
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import Database


@dataclass(frozen=True)
class Backend:
    settings: Settings
    database: Database
    blobs: Blobs
    waiters: Waiters
    keyring: Keyring
    group_commit: GroupCommit
    rates: RateLimiter
    uploads: UploadQuota
    # What jobs need but submissions do not, by name. Each says whether it is there.
    probes: Mapping[str, Callable[[], bool]]


async def backend_of(request: Request) -> Backend:
    """The busiest routes call it themselves: solving a dependency costs more than routing."""
    backend: Backend = request.state.backend
    return backend


Service = Annotated[Backend, Depends(backend_of)]
