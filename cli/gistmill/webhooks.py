"""Checking a webhook that a Gistmill server sent."""

from collections.abc import Mapping

from standardwebhooks import Webhook, WebhookVerificationError

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import WebhookEvent


def verify_webhook(body: bytes | str, headers: Mapping[str, str], secret: str) -> WebhookEvent:
    """Give the body exactly as received. Raises `unauthorized` if it is forged or stale."""
    try:
        Webhook(secret).verify(body, dict(headers), json_parse=False)
    except WebhookVerificationError as error:
        raise GistmillError("unauthorized", f"The webhook is not genuine: {error}.") from None
    return WebhookEvent.model_validate_json(body)
