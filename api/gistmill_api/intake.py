"""Turning a request's body into stored jobs, or refusing it."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from gistmill_api.bodies import SMALL_BYTES, json_of, read_body
from gistmill_api.fingerprints import file_digest, idempotency_of
from gistmill_api.service import Backend
from gistmill_api.uploads import Form, FormSource, read_form
from gistmill_shared.errors import GistmillError
from gistmill_shared.network.addresses import check_url
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.submissions import Batch, JobOptions, Submission, SubmittedSource
from gistmill_shared.schemas.support import check_options
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import OUTAGE
from gistmill_shared.store.idempotency import is_used
from gistmill_shared.store.jobs import StoredJob
from gistmill_shared.store.quotas import over_quota, room_left
from gistmill_shared.store.scratch import upload_folder
from gistmill_shared.store.submitting import NewJob, NewSource, retry_of, submit
from gistmill_shared.templates import load_template

# Pasted subtitles and transcripts show a time early. The engine tells whether they are that.
_TIME = re.compile(r"\d:\d\d")
_OPENING = 10_000


async def accept_one(
    request: Request, service: Backend, account: str, key: str | None
) -> StoredJob:
    settings = service.settings
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        body = await read_body(request, service, account)
        if key is None and len(body) <= SMALL_BYTES:
            new = _job_of(parse(Submission, json_of(body)), settings)
            return await service.group_commit.submit(account, new)
        return await run_in_threadpool(lambda: accept_fields(json_of(body), service, account, key))
    room = await run_in_threadpool(_room_for_upload, service, account, key)
    if room < int(request.headers.get("content-length", 0)) <= settings.max_upload_bytes:
        raise over_quota(settings)
    with upload_folder(settings) as folder, service.uploads.counting(account, room) as count:
        form = await read_form(request, folder, settings, count)
        if not form.sources:
            return await run_in_threadpool(accept_fields, form.fields, service, account, key)
        return await run_in_threadpool(_accept_form, form, service, account, key)


def accept_batch(body: object, service: Backend, account: str, key: str | None) -> list[StoredJob]:
    batch = parse(Batch, body)
    new = []
    for index, submission in enumerate(batch.jobs):
        try:
            new.append(_job_of(submission, service.settings))
        except GistmillError as error:
            raise GistmillError(error.code, f"`jobs.{index}`: {error.message}") from None
    return submit(service.database, service.settings, account, new, idempotency_of(key, batch))


def accept_retry(job_id: str, service: Backend, account: str, key: str | None) -> StoredJob:
    new = retry_of(service.database, account, job_id)
    once = idempotency_of(key, new.options, "retry", job_id)
    return submit(service.database, service.settings, account, [new], once)[0]


def accept_fields(fields: object, service: Backend, account: str, key: str | None) -> StoredJob:
    submission = parse(Submission, fields)
    new, once = _job_of(submission, service.settings), idempotency_of(key, submission)
    return submit(service.database, service.settings, account, [new], once)[0]


def _room_for_upload(service: Backend, account: str, key: str | None) -> int:
    # A request that is sent again adds nothing to what is stored.
    if key and is_used(service.database, account, key):
        return service.settings.max_stored_bytes
    return room_left(service.database, service.settings, account)


def _accept_form(form: Form, service: Backend, account: str, key: str | None) -> StoredJob:
    if "job" in form.fields:
        raise GistmillError("invalid_request", "Send an earlier `job` or new sources, not both.")
    options = parse(JobOptions, form.fields)
    sources = [_form_source(part, service.settings) for part in form.sources]
    _check(options, sources, service.settings)
    contents = (
        [part.fields, part.name, part.file and file_digest(part.file)]
        for part in form.sources
        if key
    )
    once = idempotency_of(key, options, *contents)
    with ExitStack() as unused:
        for position, part in enumerate(form.sources):
            if part.file:
                blob = service.blobs.put(part.file)
                unused.callback(service.blobs.delete, blob)
                sources[position] = replace(sources[position], blob=blob)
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


def _job_of(submission: Submission, settings: Settings) -> NewJob:
    given = [] if submission.job is not None else submission.sources or [submission]
    sources = [_source(source, settings) for source in given]
    _check(submission, sources, settings)
    title = None if submission.text or submission.url else submission.title
    return NewJob(submission, sources, submission.job, title)


def _form_source(part: FormSource, settings: Settings) -> NewSource:
    if part.file is None:
        return _source(parse(SubmittedSource, part.fields), settings)
    title = str(part.fields.get("title", ""))[:2000]
    return NewSource(part.name, part.file.stat().st_size, title or None)


def _source(source: SubmittedSource, settings: Settings) -> NewSource:
    if source.url is None:
        size = len((source.text or "").encode())
        return NewSource(source.name, size, title=source.title, text=source.text)
    check_url(source.url, settings.allow_networks)
    return NewSource(source.name, title=source.title, url=source.url)


def _check(options: JobOptions, sources: Sequence[NewSource], settings: Settings) -> None:
    check_options(options)
    if options.template:
        load_template(options.template, settings.template_dir)
    if options.webhook_url:
        check_url(options.webhook_url, settings.allow_networks)
    characters = sum(len(source.text or "") for source in sources)
    if characters > settings.max_text_characters:
        raise GistmillError(
            "too_large",
            f"The text is over {settings.max_text_characters:,} characters. "
            "Split it, or raise GISTMILL_MAX_TEXT_CHARACTERS.",
        )
    texts = [source.text for source in sources if source.text]
    lacks_times = options.seconds and not all(_TIME.search(text, 0, _OPENING) for text in texts)
    if lacks_times or (texts and "reel" in options.include):
        raise GistmillError(
            "unsupported_option",
            "`seconds` and `reel` need a recording, and text has no times. Use `words` or "
            "`sentences`.",
        )
    is_all_text = characters and all(source.text for source in sources)
    if is_all_text and (options.reader != "auto" or options.column):
        raise GistmillError(
            "unsupported_option",
            "`reader` and `column` say how to read a file, and `text` is taken as it is. Leave "
            "them out, or send it as a `file`.",
        )
