"""Putting new jobs in the store."""

import json
import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, case, func, insert, select

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.jobs import Job
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import Database, Now, Size
from gistmill_shared.store.events import work_queued
from gistmill_shared.store.idempotency import Idempotency
from gistmill_shared.store.jobs import SHOWN, StoredJob, get_job, get_jobs, no_such_job, stored_job
from gistmill_shared.store.quotas import admit, charge
from gistmill_shared.store.tables import jobs, sources

_NAME_LENGTH = 80
_STORED_OPTIONS = set(Options.model_fields) - {"password"}
_READING_OPTIONS = {"reader", "column", "speech_engine"}
_INSERT_JOB = (
    insert(jobs)
    .values(status="queued", queue="quick", run_at=Now(), created_at=Now())
    .returning(*SHOWN)
)
_INSERT_SOURCE = insert(sources)
_REUSED = sources.c.job_id == bindparam("reuses")
_KEPT = ("position", "name", "title", "url", "blob", "size", "text")
_READ = ("checkpoint", "document")
# Copied inside the database: a batch may ask a thousand questions of one long document.
_COPY_SOURCES = insert(sources).from_select(
    ["job_id", *_KEPT, *_READ],
    select(
        bindparam("copy", type_=sources.c.job_id.type),
        *sources.c[_KEPT],
        *(
            case((sources.c.position.not_in(bindparam("stale", expanding=True)), column))
            for column in sources.c[_READ]
        ),
    ).where(_REUSED),
)
_OUTLINES = select(
    *sources.c["position", "name", "blob", "size"],
    func.coalesce(sources.c.blob, sources.c.url, sources.c.text).is_not(None).label("has_original"),
    func.coalesce(Size(sources.c.document), 0).label("read_size"),
).where(_REUSED)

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
    id: str = field(default_factory=_new_id)

    @property
    def name(self) -> str:
        first = self.sources[0]
        return job_name(first.title or first.text or first.name, len(self.sources))


class _Copy(NamedTuple):
    name: str
    origin: str | None
    # The positions of the sources that have to be read again.
    stale: list[int]
    # Of what is copied rather than shared: submitted text, and what was read from files.
    size: int
    made_bytes: int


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
        copies = [None if job.sources else _reused(connection, account, job) for job in new]
        rows = [
            {**vars(source), "job_id": job.id, "position": position}
            for job in new
            for position, source in enumerate(job.sources)
        ]
        size = sum(source.size for job in new for source in job.sources)
        size += sum(copy.size + copy.made_bytes for copy in copies if copy)
        admit(connection, settings, account, size, len(new))
        values = [_job_values(account, job, copy) for job, copy in zip(new, copies, strict=True)]
        inserted = connection.execute(_INSERT_JOB, values).all()
        if rows:
            connection.execute(_INSERT_SOURCE, rows)
        for job, copy in zip(new, copies, strict=True):
            if copy:
                which = {"reuses": job.reuses, "copy": job.id, "stale": copy.stale}
                connection.execute(_COPY_SOURCES, which)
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


def _job_values(account: str, job: NewJob, copy: _Copy | None) -> dict[str, object]:
    return {
        "id": job.id,
        "account": account,
        "name": copy.name if copy else job.name,
        "preview_of": copy.origin if copy and job.options.transient else None,
        "options": job.options.model_dump_json(include=_STORED_OPTIONS, exclude_unset=True),
        "password": job.options.password,
        "webhook_url": job.options.webhook_url,
        "metadata": json.dumps(job.options.metadata),
        "made_bytes": copy.made_bytes if copy else 0,
        "transient": job.options.transient,
    }


def _reused(connection: Connection, account: str, job: NewJob) -> _Copy:
    # Holding the account's row keeps a delete from taking the files before the copy has them.
    charge(connection, account, 0)
    earlier = connection.execute(
        select(jobs.c.name, jobs.c.options, jobs.c.finished_at, jobs.c.preview_of).filter_by(
            id=job.reuses, account=account
        )
    ).first()
    if earlier is None:
        raise no_such_job()
    if earlier.finished_at is None:
        raise GistmillError("not_ready", "That job has not ended. Wait for it, then reuse it.")
    before = Options.model_validate_json(earlier.options)
    read_again = any(
        getattr(job.options, name) != getattr(before, name)
        for name in _READING_OPTIONS & job.options.model_fields_set
    )
    new_language = job.options.language not in (None, before.language)
    stale, size, made_bytes = [], 0, 0
    for source in connection.execute(_OUTLINES, {"reuses": job.reuses}).all():
        is_stale = read_again or (new_language and _is_misheard(connection, job, source.position))
        if is_stale:
            stale.append(source.position)
        if not source.has_original and (is_stale or not source.read_size):
            raise GistmillError("not_found", f"{source.name} is no longer kept. Send it again.")
        size += 0 if source.blob else source.size
        made_bytes += 0 if is_stale else source.read_size
    return _Copy(earlier.name, earlier.preview_of or job.reuses, stale, size, made_bytes)


def _is_misheard(connection: Connection, job: NewJob, position: int) -> bool:
    """Whether the source is a recording that was, or was being, heard in another language."""
    found = select(*sources.c[_READ]).filter_by(job_id=job.reuses, position=position)
    checkpoint, stored = connection.execute(found).one()
    if stored is None:
        return checkpoint is not None
    document = Document.model_validate_json(stored)
    return bool(document.media_type) and document.language != job.options.language
