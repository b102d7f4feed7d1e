"""Turning a request's body into a new job, or refusing it."""

from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from fastapi import Request
from fastapi.concurrency import run_in_threadpool

from gistmill_api.bodies import read_json
from gistmill_api.service import Backend
from gistmill_api.uploads import read_form
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.addresses import check_url
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.submissions import JobOptions, Submission, SubmittedSource
from gistmill_shared.settings import Settings
from gistmill_shared.store.submitting import NewJob, NewSource


async def read_job(request: Request, service: Backend) -> NewJob:
    settings = service.settings
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return job_of(
            parse(Submission, await read_json(request, settings.max_json_bytes)), settings
        )
    settings.scratch_dir.mkdir(mode=0o700, exist_ok=True)
    with TemporaryDirectory(dir=settings.scratch_dir, prefix="upload.") as folder:
        form = await read_form(request, Path(folder), settings)
        if not form.files:
            return job_of(parse(Submission, form.fields), settings)
        options = parse(JobOptions, form.fields)
        _check_webhook(options, settings)
        sources = [
            NewSource(
                name, file.stat().st_size, blob=await run_in_threadpool(service.blobs.put, file)
            )
            for name, file in form.files
        ]
    return NewJob(options, sources)


def job_of(submission: Submission, settings: Settings) -> NewJob:
    _check_webhook(submission, settings)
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
        return NewSource(source.title or "text", size, title=source.title, text=source.text)
    check_url(source.url, settings.allow_networks)
    parts = urlsplit(source.url)
    without_password = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    return NewSource(without_password, title=source.title, url=source.url)


def _check_webhook(options: JobOptions, settings: Settings) -> None:
    if options.webhook_url:
        check_url(options.webhook_url, settings.allow_networks)
