"""The webhook secret, and each job's deliveries."""

from fastapi import APIRouter

from gistmill_api.auth import Account
from gistmill_api.problems import documented
from gistmill_api.routes.jobs import JobId
from gistmill_api.service import Service
from gistmill_shared.schemas.jobs import Deliveries, WebhookSecret
from gistmill_shared.store import accounts, webhooks

router = APIRouter(prefix="/v1", tags=["Webhooks"], responses=documented(401, 429, 503))


@router.get("/webhooks/secret")
def get_secret(account: Account, service: Service) -> WebhookSecret:
    """The secret that signs this account's webhooks."""
    return WebhookSecret(secret=accounts.webhook_secret(service.database, account))


@router.post("/webhooks/secret")
def rotate_secret(account: Account, service: Service) -> WebhookSecret:
    """Make a new secret. For 24 hours, webhooks are signed with the one it replaces as well."""
    return WebhookSecret(secret=webhooks.rotate_secret(service.database, account))


@router.get("/jobs/{id}/deliveries", responses=documented(404, 422))
def list_deliveries(job_id: JobId, account: Account, service: Service) -> Deliveries:
    """Every attempt to send the job's webhook, oldest first."""
    return Deliveries(deliveries=webhooks.list_deliveries(service.database, account, job_id))


@router.post("/jobs/{id}/deliveries", status_code=202, responses=documented(404, 409, 422))
def send_again(job_id: JobId, account: Account, service: Service) -> Deliveries:
    """Send the job's webhook again, with all its retries. Answers with the attempts so far."""
    webhooks.send_again(service.database, account, job_id)
    return list_deliveries(job_id, account, service)
