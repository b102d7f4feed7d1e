"""Whose request this is."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPBearer

from gistmill_api.service import backend_of
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import Storable
from gistmill_shared.store import tokens


class _Key(HTTPBearer):
    """Gives the key's account. It has no dependency of its own, since each costs every request."""

    def __init__(self) -> None:
        super().__init__(auto_error=False, scheme_name="ApiKey")

    async def __call__(self, request: Request) -> str:  # type: ignore[override]
        service, sent = await backend_of(request), await super().__call__(request)
        if sent is None:
            raise GistmillError("unauthorized", "Send an API key: `Authorization: Bearer KEY`.")
        account = await service.keyring.account_of(sent.credentials)
        if account is None:
            message = "That API key is unknown or revoked. `gistmill keys create` makes one."
            raise GistmillError("unauthorized", message)
        await service.rates.spend(account)
        return account


class _KeyOrToken(_Key):
    async def __call__(  # type: ignore[override]
        self,
        request: Request,
        job_id: Annotated[str, Path(alias="id"), Storable],
        token: Annotated[str | None, Query(description="A media token, in place of a key.")] = None,
    ) -> str:
        if token is None:
            return await super().__call__(request)
        service = await backend_of(request)
        account = await run_in_threadpool(tokens.account_of, service.database, job_id, token)
        await service.rates.spend(account)
        return account


Account = Annotated[str, Depends(_Key())]
# A media element cannot send a header, so it may show a token for this one job instead.
Viewer = Annotated[str, Depends(_KeyOrToken())]
