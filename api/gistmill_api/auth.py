"""Whose request this is."""

from typing import Annotated

from fastapi import Depends, Path, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from gistmill_api.service import Backend, Service, backend_of
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import Storable
from gistmill_shared.store import tokens

_SCHEME = "ApiKey"
_bearer = HTTPBearer(auto_error=False, scheme_name=_SCHEME)


class _Key(HTTPBearer):
    """Gives the key's account. It has no dependency of its own, since each costs every request."""

    async def __call__(self, request: Request) -> str:  # type: ignore[override]
        return await _account(backend_of(request), await super().__call__(request))


async def _account(service: Backend, sent: HTTPAuthorizationCredentials | None) -> str:
    if sent is None:
        raise GistmillError("unauthorized", "Send an API key: `Authorization: Bearer KEY`.")
    account = await service.keyring.account_of(sent.credentials)
    if account is None:
        raise GistmillError(
            "unauthorized", "That API key is unknown or revoked. `gistmill keys create` makes one."
        )
    await service.rates.spend(account)
    return account


async def _viewer(
    service: Service,
    sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
    job_id: Annotated[str, Path(alias="id"), Storable],
    token: Annotated[str | None, Query(description="A media token, in place of a key.")] = None,
) -> str:
    if token is None:
        return await _account(service, sent)
    account = await run_in_threadpool(tokens.account_of, service.database, job_id, token)
    await service.rates.spend(account)
    return account


Account = Annotated[str, Depends(_Key(auto_error=False, scheme_name=_SCHEME))]
# A media element cannot send a header, so it may show a token for this one job instead.
Viewer = Annotated[str, Depends(_viewer)]
