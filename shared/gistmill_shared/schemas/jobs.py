"""A job, as clients see it."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from gistmill_shared.schemas.fields import Open, Schema
from gistmill_shared.schemas.results import Notice, Result

Status = Literal["queued", "running", "succeeded", "failed", "canceled"]
Stage = Literal[
    "fetching", "reading", "downloading_model", "transcribing", "summarizing", "cutting"
]
Queue = Literal["quick", "slow", "webhooks"]

UNFINISHED: tuple[Status, ...] = ("queued", "running")


class Job(Schema):
    id: str
    name: str = Field(description="What to call it in a list: its first source's title or name.")
    status: Open[Status]
    stage: Open[Stage] | None
    progress: float
    partial: list[str] | None = Field(
        default=None, description="While a model writes: the sentences that are checked so far."
    )
    attempts: int
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    options: dict[str, Any]
    error: Notice | None
    metadata: Any = None
    result: Result | None = None


class Jobs(Schema):
    jobs: list[Job]


class JobPage(Jobs):
    next_cursor: str | None


class Delivery(Schema):
    """One attempt to send a job's webhook."""

    at: datetime
    status_code: int | None
    error: str | None


class Deliveries(Schema):
    deliveries: list[Delivery]


class WebhookSecret(Schema):
    secret: str


class MediaToken(Schema):
    token: str
    expires_at: datetime


class WebhookEvent(Schema):
    type: Open[Literal["job.succeeded", "job.failed", "job.canceled"]]
    timestamp: datetime
    data: Job
