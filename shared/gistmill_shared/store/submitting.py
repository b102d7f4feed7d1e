"""Putting new jobs in the store."""

import json
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from sqlalchemy import insert

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Job
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.submissions import MAX_SOURCES_AT_ONCE, JobOptions
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.documents import document_id
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.idempotency import Idempotency
from gistmill_shared.store.jobs import SHOWN, StoredJob, get_job, get_jobs, stored_job
from gistmill_shared.store.quotas import admit, charge
from gistmill_shared.store.reusing import Reusable
from gistmill_shared.store.tables import documents, jobs, sources

_NAME_LENGTH = 80
_STORED_OPTIONS = set(Options.model_fields) - {"password"}
_INSERT_JOB = (
    insert(jobs)
    .values(status="queued", queue="quick", run_at=Now(), created_at=Now())
    .returning(*SHOWN)
)
_INSERT_SOURCE = insert(sources)
_INSERT_DOCUMENT = insert(documents)

_clock = threading.Lock()
_last_tick = 0


def _new_id() -> str:
    """Ids sort by age, even within a microsecond, so lists need no other order."""
    global _last_tick
    with _clock:
        _last_tick = tick = max(_last_tick + 1, time.time_ns() // 1000)
    return f"job_{tick:014x}{secrets.token_hex(8)}"


@dataclass(frozen=True)
class NewSource:
    """One of `text`, `url` and `blob`."""

    name: str
    size: int = 0
    title: str | None = None
    text: str | None = None
    url: str | None = None
    blob: str | None = None


def job_name(first: str, source_count: int) -> str:
    """From the first source's title, text or name."""
    name = " ".join(first.lstrip()[:1000].split())
    if len(name) > _NAME_LENGTH:
        space = name.rfind(" ", _NAME_LENGTH // 2, _NAME_LENGTH)
        name = name[: space if space > 0 else _NAME_LENGTH - 1] + "…"
    return f"{name} and {source_count - 1:,} more" if source_count > 1 else name


@dataclass(frozen=True)
class NewJob:
    """Either `sources`, or the id of the job whose sources it `reuses`."""

    options: JobOptions
    sources: Sequence[NewSource] = ()
    reuses: str | None = None
    # Of the job as a whole, where no one source has it.
    title: str | None = None
    id: str = field(default_factory=_new_id)

    def name(self, reused: Reusable | None) -> str:
        if self.title and self.title.strip():
            return job_name(self.title, 1)
        if reused:
            return reused.name
        first = self.sources[0]
        return job_name(first.title or first.text or first.name, len(self.sources))


def submit(
    database: Database,
    settings: Settings,
    account: str,
    new: Sequence[NewJob],
    idempotency: Idempotency | None = None,
) -> list[StoredJob]:
    """Store all the jobs or none. A request that is sent again gets its first jobs instead."""
    with database.write() as connection:
        if idempotency:
            charge(connection, account, 0)
            if ids := idempotency.recall(connection, account):
                return get_jobs(connection, ids)
        earlier = {
            job_id: Reusable.find(connection, account, job_id)
            for job_id in {job.reuses for job in new if job.reuses is not None}
        }
        reused = [None if job.reuses is None else earlier[job.reuses] for job in new]
        pairs = list(zip(new, reused, strict=True))
        if sum(len((old or job).sources) for job, old in pairs) > MAX_SOURCES_AT_ONCE:
            message = (
                f"Send jobs with at most {MAX_SOURCES_AT_ONCE:,} sources in all, reused ones too."
            )
            raise GistmillError("too_large", message)
        rows = [
            row
            for job, old in pairs
            for row in (old.rows_for(job.id, job.options) if old else _source_rows(job))
        ]
        size = sum(source.size for job in new for source in job.sources)
        admit(connection, settings, account, size, len(new))
        inserted = connection.execute(
            _INSERT_JOB, [_job_values(account, *pair) for pair in pairs]
        ).all()
        if texts := [row for job in new for row in _text_rows(job)]:
            connection.execute(_INSERT_DOCUMENT, texts)
        connection.execute(_INSERT_SOURCE, rows)
        if idempotency:
            idempotency.remember(connection, account, [job.id for job in new])
    work_queued.send("quick")
    return sorted(map(stored_job, inserted), key=attrgetter("id"))


def retry_of(database: Database, account: str, job_id: str) -> NewJob:
    earlier = Job.model_validate_json(get_job(database, account, job_id).json)
    if earlier.status not in ("failed", "canceled"):
        raise GistmillError(
            "not_ready",
            f"Only a failed or canceled job can be retried, and this one is {earlier.status}.",
        )
    return NewJob(JobOptions(**earlier.options, metadata=earlier.metadata), reuses=job_id)


def _job_values(account: str, job: NewJob, reused: Reusable | None) -> dict[str, object]:
    return {
        "id": job.id,
        "account": account,
        "name": job.name(reused),
        "preview_of": reused.origin if reused and job.options.transient else None,
        "options": job.options.model_dump_json(include=_STORED_OPTIONS, exclude_unset=True),
        "password": job.options.password,
        "webhook_url": job.options.webhook_url,
        "metadata": json.dumps(job.options.metadata),
        "transient": job.options.transient,
    }


def _source_rows(job: NewJob) -> Iterator[dict[str, object]]:
    for position, source in enumerate(job.sources):
        is_text = source.text is not None
        yield {
            "job_id": job.id,
            "position": position,
            "name": source.name,
            "title": source.title,
            "url": source.url,
            "blob": source.blob,
            "link": None,
            "size": 0 if is_text else source.size,
            "checkpoint": None,
            "document_id": document_id(job.id, position, "text") if is_text else None,
            "is_outdated": False,
            "speaker_names": None,
        }


def _text_rows(job: NewJob) -> Iterator[dict[str, object]]:
    for position, source in enumerate(job.sources):
        if source.text is not None:
            own = document_id(job.id, position, "text")
            yield {"id": own, "size": source.size, "text": source.text}
