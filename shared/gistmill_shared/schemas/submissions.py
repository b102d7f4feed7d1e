"""What a client sends to start a job."""

import json
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from gistmill_shared.schemas.fields import Request, Storable, Text, Url, storable
from gistmill_shared.schemas.options import Options

MAX_SOURCES = 1000
MAX_BATCH = 1000
MAX_SOURCES_AT_ONCE = 100_000
MAX_METADATA_BYTES = 65_536
_MAX_METADATA_DEPTH = 64


def _not_blank(text: str) -> str:
    if not text or text.isspace():
        raise ValueError("The text is empty")
    return text


def _small_json(value: object) -> object:
    """Whatever is kept has to be readable again, inside a job, by a strict parser."""
    try:
        text = storable(json.dumps(value, allow_nan=False, ensure_ascii=False))
    except (TypeError, ValueError, RecursionError):
        raise ValueError("Give plain JSON values") from None
    if len(text.encode()) > MAX_METADATA_BYTES:
        raise ValueError(f"Keep it under {MAX_METADATA_BYTES:,} bytes")
    level = [kept := json.loads(text)]
    for _ in range(_MAX_METADATA_DEPTH):
        nested = [one for one in level if isinstance(one, dict | list)]
        level = [
            item for one in nested for item in (one.values() if isinstance(one, dict) else one)
        ]
    if level:
        raise ValueError(f"Nest it fewer than {_MAX_METADATA_DEPTH} levels deep")
    return kept


class JobOptions(Options):
    """The options of a summary, and those that only a job has."""

    webhook_url: Url | None = Field(None, description="Where the server reports the job's end.")
    metadata: Annotated[Any, AfterValidator(_small_json)] = Field(
        default_factory=dict, description="Your own JSON, which the server returns as given."
    )
    transient: bool = Field(
        False, description="For previews: left out of the list, and removed an hour after it ends."
    )


class SubmittedSource(Request):
    """One text or one address."""

    text: Annotated[Text, AfterValidator(_not_blank)] | None = Field(
        None, description="The text to summarize. Offsets in the result index it."
    )
    title: Annotated[str, Field(max_length=2000), Storable] | None = Field(
        None, description="The text's title."
    )
    url: Url | None = Field(None, description="An article, a document or a recording.")

    @property
    def name(self) -> str:
        if self.url is None:
            return self.title or "text"
        parts = urlsplit(self.url)
        return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()  # No password.

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        self._require_one("text", "url")
        return self

    def _require_one(self, *names: str) -> None:
        if sum(getattr(self, name) is not None for name in names) != 1:
            raise ValueError("Send exactly one of " + ", ".join(f"`{name}`" for name in names))


class Submission(JobOptions, SubmittedSource):
    """Exactly one of `text`, `url`, `job` and `sources`, and any options."""

    job: Annotated[str, Field(max_length=100), Storable] | None = Field(
        None, description="An earlier job, whose documents are summarized again."
    )
    sources: Annotated[list[SubmittedSource], Field(fail_fast=True)] | None = Field(
        None, min_length=1, max_length=MAX_SOURCES, description="Summarized together."
    )

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        self._require_one("text", "url", "job", "sources")
        return self


class Batch(Request):
    """Accepted all together, or not at all."""

    jobs: list[Submission] = Field(min_length=1, max_length=MAX_BATCH)
