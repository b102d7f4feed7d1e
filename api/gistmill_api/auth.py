"""Whose request this is."""

from hmac import compare_digest
from typing import Annotated

from fastapi import Depends
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from gistmill_api.service import Service
from gistmill_shared.errors import GistmillError
from gistmill_shared.store.accounts import DEFAULT_ACCOUNT, account_of, digest

_bearer = HTTPBearer(auto_error=False, scheme_name="API key")


async def _account(
    service: Service, sent: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)]
) -> str:
    if sent is None:
        raise GistmillError("unauthorized", "Send an API key: `Authorization: Bearer KEY`.")
    # The setting's key is never stored, so changing the setting retires the old one.
    fixed = service.settings.api_key
    if fixed and compare_digest(digest(sent.credentials), digest(fixed.get_secret_value())):
        return DEFAULT_ACCOUNT
    account = await run_in_threadpool(account_of, service.database, sent.credentials)
    if account is None:
        raise GistmillError(
            "unauthorized", "That API key is unknown or revoked. `gistmill keys create` makes one."
        )
    return account


Account = Annotated[str, Depends(_account)]
