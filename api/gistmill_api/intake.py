"""Turning a request's body into stored jobs, or refusing it."""

import hashlib
import json
from contextlib import ExitStack
from pathlib import Path

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel

from gistmill_api.bodies import read_json
from gistmill_api.service import Backend
from gistmill_api.uploads import Form, read_form
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.addresses import check_url
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.submissions import Batch, JobOptions, Submission, SubmittedSource
from gistmill_shared.schemas.support import check_options
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.idempotency import Idempotency
from gistmill_shared.store.jobs import StoredJob
from gistmill_shared.store.quotas import require_room
from gistmill_shared.store.scratch import upload_folder
from gistmill_shared.store.submitting import NewJob, NewSource, retry_of, submit


async def accept_one(
    request: Request, service: Backend, account: str, key: str | None
) -> StoredJob:
    settings = service.settings
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        submission = parse(Submission, await read_json(request, settings.max_json_bytes))
        return await _accept_submission(submission, service, account, key)
    if key is None:  # A request that is sent again needs no room.
        size = min(int(request.headers.get("content-length", 0)), settings.max_upload_bytes)
        await run_in_threadpool(require_room, service.database, settings, account, size)
    with upload_folder(settings) as folder:
        form = await read_form(request, folder, settings)
        if not form.sources:
            return await _accept_submission(parse(Submission, form.fields), service, account, key)
        options = parse(JobOptions, form.fields)
        _check(options, settings)
        return await run_in_threadpool(_accept_files, form, options, service, account, key)


def accept_batch(body: object, service: Backend, account: str, key: str | None) -> list[StoredJob]:
    batch = parse(Batch, body)
    new = []
    for index, submission in enumerate(batch.jobs):
        try:
            new.append(_job_of(submission, service.settings))
        except GistmillError as error:
            raise GistmillError(error.code, f"`jobs.{index}`: {error.message}") from None
    return submit(service.database, service.settings, account, new, _idempotency(key, batch))


def accept_retry(job_id: str, service: Backend, account: str, key: str | None) -> StoredJob:
    new = retry_of(service.database, account, job_id)
    once = _idempotency(key, new.options, "retry", job_id)
    return submit(service.database, service.settings, account, [new], once)[0]


async def _accept_submission(
    submission: Submission, service: Backend, account: str, key: str | None
) -> StoredJob:
    new, once = _job_of(submission, service.settings), _idempotency(key, submission)
    stored = await run_in_threadpool(
        submit, service.database, service.settings, account, [new], once
    )
    return stored[0]


def _accept_files(
    form: Form, options: JobOptions, service: Backend, account: str, key: str | None
) -> StoredJob:
    contents = ([name, file and _digest(file)] for name, file in form.sources if key)
    once = _idempotency(key, options, *contents)
    with ExitStack() as unused:
        sources = []
        for name, file in form.sources:
            if file is None:
                sources.append(_source(parse(SubmittedSource, {"url": name}), service.settings))
                continue
            blob = service.blobs.put(file)
            unused.callback(service.blobs.delete, blob)
            sources.append(NewSource(name, file.stat().st_size, blob=blob))
        new = NewJob(options, sources)
        try:
            (job,) = submit(service.database, service.settings, account, [new], once)
        except OUTAGE:
            # The commit may have got through. If it did not, the sweeper removes the files.
            unused.pop_all()
            raise
        if job.id == new.id:
            unused.pop_all()
    return job


def _digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _idempotency(key: str | None, request: BaseModel, *more: object) -> Idempotency | None:
    if key is None:
        return None
    return Idempotency.of(key, json.dumps([request.model_dump(), more], sort_keys=True))


def _job_of(submission: Submission, settings: Settings) -> NewJob:
    _check(submission, settings)
    if submission.job is not None:
        return NewJob(submission, reuses=submission.job)
    sources = [_source(source, settings) for source in submission.sources or [submission]]
    if any(source.text for source in sources) and (
        submission.seconds or "reel" in submission.include
    ):
        raise GistmillError(
            "unsupported_option",
            "`seconds` and `reel` need a recording, and text has no times. Use `words` or "
            "`sentences`.",
        )
    if sum(len(source.text or "") for source in sources) > settings.max_text_characters:
        raise GistmillError("too_large", "The text is over GISTMILL_MAX_TEXT_CHARACTERS.")
    return NewJob(submission, sources)


def _source(source: SubmittedSource, settings: Settings) -> NewSource:
    if source.url is None:
        size = len((source.text or "").encode())
        return NewSource(source.name, size, title=source.title, text=source.text)
    check_url(source.url, settings.allow_networks)
    return NewSource(source.name, title=source.title, url=source.url)


def _check(options: JobOptions, settings: Settings) -> None:
    check_options(options)
    if options.webhook_url:
        check_url(options.webhook_url, settings.allow_networks)
