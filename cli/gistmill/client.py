"""The Python client of a Gistmill server."""

import json
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack
from itertools import zip_longest
from pathlib import Path
from typing import Any, Self, Unpack, cast
from urllib.parse import quote

from gistmill.arguments import JobArguments
from gistmill.inputs import WHAT_TO_GIVE, Given, Input, Urls, gather
from gistmill.output_files import writing
from gistmill.session import Session
from gistmill_shared.errors import Code, GistmillError
from gistmill_shared.exports import Format
from gistmill_shared.schemas.fields import parse, storable
from gistmill_shared.schemas.jobs import (
    Deliveries,
    Delivery,
    Job,
    JobPage,
    Jobs,
    Status,
    WebhookSecret,
)
from gistmill_shared.schemas.results import Result
from gistmill_shared.schemas.submissions import JobOptions

_LONGEST_WAIT = 55
_PROGRESS_WAIT = 0.5


class Client:
    """Every method raises GistmillError, whose `code` is the server's.

    A call that meets an outage or a rate limit is made again, up to `retries` times. Each
    submission carries an idempotency key, so that never makes a second job.
    """

    def __init__(self, url: str, key: str, *, retries: int = 5) -> None:
        self._session = Session(url, key, retries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._session.close()

    def summarize(
        self,
        text: Given = None,
        *,
        url: Urls = None,
        job: Job | str | None = None,
        title: str | None = None,
        timeout: float | None = None,
        on_progress: Callable[[Job], None] | None = None,
        **options: Unpack[JobArguments],
    ) -> Result:
        """`submit`, then `wait`: the result, with each source's text, or the failure raised."""
        inputs = gather(text, url, title)
        parse(JobOptions, options)  # So that `wait` is refused as no option.
        wait = 0 if on_progress or timeout is not None else _LONGEST_WAIT
        job = self.submit(inputs, job=job, title=title, wait=wait, **options)
        result = result_of(self.wait(job, timeout=timeout, on_progress=on_progress))
        sent = [None if isinstance(item, Path) else item.text for item in inputs]
        for position, (source, own) in enumerate(zip_longest(result.sources, sent)):
            source.text = own if own and source.format == "text" else self.text(job, position)
        return result

    def submit(
        self,
        text: Given = None,
        *,
        url: Urls = None,
        job: Job | str | None = None,
        title: str | None = None,
        wait: float = 0,
        idempotency_key: str | None = None,
        **options: Unpack[JobArguments],
    ) -> Job:
        """Start a job on a text, a `Path`, a list of those, a `url`, or an earlier `job`."""
        inputs = gather(text, url, title)
        fields = parse(JobOptions, options).model_dump(mode="json", exclude_unset=True)
        if job is not None:
            fields["job"] = _id(job)
        elif not inputs:
            raise GistmillError("invalid_request", WHAT_TO_GIVE)
        with ExitStack() as files:
            if any(isinstance(item, Path) for item in inputs):
                body: dict[str, Any] = {"files": list(_parts(inputs, title, fields, files))}
            else:
                sources = [item.model_dump() for item in inputs if not isinstance(item, Path)]
                body = _json(fields | {"sources": sources or None})
            reply = self._create("/v1/jobs", idempotency_key, params={"wait": wait}, **body)
        return Job.model_validate_json(reply)

    def submit_batch(
        self,
        jobs: Iterable[Mapping[str, object]],
        *,
        wait: float = 0,
        idempotency_key: str | None = None,
    ) -> list[Job]:
        """Up to 1,000 JSON submissions, such as `{"text": ..., "words": 50}`: all or none."""
        reply = self._create(
            "/v1/jobs/batch", idempotency_key, params={"wait": wait}, **_json({"jobs": list(jobs)})
        )
        return Jobs.model_validate_json(reply).jobs

    def get(self, job: Job | str, *, wait: float = 0) -> Job:
        reply = self._session.call("GET", _path(job), params={"wait": wait})
        return Job.model_validate_json(reply.content)

    def wait(
        self,
        job: Job | str,
        *,
        timeout: float | None = None,
        on_progress: Callable[[Job], None] | None = None,
    ) -> Job:
        """The job once it has ended, however it ended. After `timeout` it is left running."""
        if isinstance(job, Job) and (job.result or job.error):
            return job
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        step = _PROGRESS_WAIT if on_progress else _LONGEST_WAIT
        while True:
            job = self.get(job, wait=max(min(step, deadline - time.monotonic()), 0))
            if job.finished_at:
                return job
            if time.monotonic() >= deadline:
                raise GistmillError("timeout", f"{job.id} is still {job.status} after {timeout} s.")
            if on_progress:
                on_progress(job)

    def jobs(
        self, status: Status | None = None, *, query: str | None = None, page_size: int = 100
    ) -> Iterator[Job]:
        """Newest first and without results. With a `query`, those that hold all its words."""
        given = {"limit": page_size, "status": status, "q": query}
        wanted = {name: value for name, value in given.items() if value}
        while True:
            reply = self._session.call("GET", "/v1/jobs", params=wanted)
            page = JobPage.model_validate_json(reply.content)
            yield from page.jobs
            if page.next_cursor is None:
                return
            wanted["cursor"] = page.next_cursor

    def rename(
        self,
        job: Job | str,
        name: str | None = None,
        *,
        speaker_names: Mapping[str, str] | None = None,
    ) -> Job:
        """Rename the job, or its speakers, as in `{"Speaker 1": "Ana"}`."""
        changes = _json({"name": name, "speaker_names": dict(speaker_names or {})})
        return Job.model_validate_json(self._session.call("PATCH", _path(job), **changes).content)

    def cancel(self, job: Job | str) -> Job:
        return Job.model_validate_json(self._session.call("POST", f"{_path(job)}/cancel").content)

    def retry(self, job: Job | str) -> Job:
        return Job.model_validate_json(self._create(f"{_path(job)}/retry", None))

    def delete(self, job: Job | str) -> None:
        self._session.call("DELETE", _path(job))

    def text(self, job: Job | str, source: int = 0) -> str:
        """The extracted text, which the result's offsets index."""
        return self._session.call("GET", f"{_path(job)}/text", params={"source": source}).text

    def export(self, job: Job | str, format: Format, source: int = 0) -> str:
        query = {"format": format, "source": source}
        return self._session.call("GET", f"{_path(job)}/export", params=query).text

    def reel(self, job: Job | str, file: Path | str) -> None:
        """Save the highlight cut of a job that asked for `include=["reel"]`."""
        with writing(Path(file)) as unfinished, unfinished.open("wb") as output:
            output.writelines(self._session.download(f"{_path(job)}/reel"))

    def deliveries(self, job: Job | str) -> list[Delivery]:
        reply = self._session.call("GET", f"{_path(job)}/deliveries")
        return Deliveries.model_validate_json(reply.content).deliveries

    def webhook_secret(self) -> str:
        reply = self._session.call("GET", "/v1/webhooks/secret")
        return WebhookSecret.model_validate_json(reply.content).secret

    def _create(self, path: str, key: str | None, **parts: Any) -> bytes:
        headers = parts.pop("headers", {}) | {"Idempotency-Key": key or secrets.token_hex(16)}
        return self._session.call("POST", path, headers=headers, **parts).content


def result_of(job: Job) -> Result:
    """The job's result, or its failure raised."""
    if job.error:
        raise GistmillError(cast(Code, job.error.code), job.error.message)
    if job.result is None:
        raise GistmillError("not_ready", f"{job.id} is {job.status}, and has no result.")
    return job.result


def _id(job: Job | str) -> str:
    return job if isinstance(job, str) else job.id


def _path(job: Job | str) -> str:
    return f"/v1/jobs/{quote(_id(job), safe='') or '-'}"


def _json(body: object) -> dict[str, Any]:
    # Escaped to ASCII, so that a lone surrogate can be sent.
    return {"content": json.dumps(body), "headers": {"Content-Type": "application/json"}}


def _parts(
    inputs: list[Input], title: str | None, fields: dict[str, Any], files: ExitStack
) -> Iterator[tuple[str, tuple[str | None, Any]]]:
    for name, value in fields.items():
        if name == "metadata":
            yield name, (None, json.dumps(value))
        elif value is not None:
            yield from (
                (name, (None, str(one))) for one in (value if isinstance(value, list) else [value])
            )
    for item in inputs:
        if isinstance(item, Path):
            yield "file", (storable(item.name), files.enter_context(item.open("rb")))
        else:
            yield ("url", (None, item.url)) if item.url else ("text", (None, item.text))
        if its_title := title if isinstance(item, Path) else item.title:
            yield "title", (None, storable(its_title))
