"""An account's view of its jobs: read, list and cancel."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.jobs import UNFINISHED, Job, Status
from gistmill_shared.schemas.results import Notice
from gistmill_shared.store.database import Database
from gistmill_shared.store.endings import end_jobs, ending
from gistmill_shared.store.search import holding, searching
from gistmill_shared.store.tables import documents, jobs, sources

_UNSHOWN = ("password", "result", "replies", "delay", "needs_indexing", "search_entry")
SHOWN = [column for column in jobs.c if column.name not in _UNSHOWN]

_OWNED = (jobs.c.id == bindparam("job_id")) & (jobs.c.account == bindparam("owner"))
_GET = select(*SHOWN, jobs.c.result).where(_OWNED)
_HAS_PASSWORD = select(jobs.c.password.is_not(None)).where(_OWNED)
_CANCEL = ending(_OWNED, jobs.c.status.in_(UNFINISHED))


@dataclass(frozen=True)
class StoredJob:
    """`json` is the whole Job, ready to send."""

    id: str
    status: Status
    reel: str | None
    json: str

    @property
    def ended(self) -> bool:
        return self.status not in UNFINISHED


@dataclass(frozen=True)
class StoredSource:
    """`document` is null for submitted text, and until the source has been read."""

    name: str
    text: str | None
    blob: str | None
    document: Document | None


def no_such_job() -> GistmillError:
    return GistmillError("not_found", "There is no such job in this account.")


def stored_job(row: Row[*tuple[Any, ...]]) -> StoredJob:
    values = dict(row._mapping)
    metadata, result = values.pop("metadata"), values.pop("result", None)
    values["options"] = json.loads(row.options)
    values["partial"] = row.partial and json.loads(row.partial)
    if row.webhook_url:
        values["options"]["webhook_url"] = row.webhook_url
    if row.transient:
        values["options"]["transient"] = True
    values["error"] = row.error_code and Notice(code=row.error_code, message=row.error_message)
    head = Job.model_validate(values).model_dump_json(exclude={"metadata", "result"})
    # The last two are stored as JSON already, and a result can run to megabytes.
    whole = f'{head[:-1]},"metadata":{metadata},"result":{result or "null"}}}'
    return StoredJob(row.id, row.status, row.reel, whole)


def get_job(database: Database, account: str, job_id: str) -> StoredJob:
    with database.read() as connection:
        row = connection.execute(_GET, {"job_id": job_id, "owner": account}).first()
    if row is None:
        raise no_such_job()
    return stored_job(row)


def get_jobs(connection: Connection, ids: Sequence[str]) -> list[StoredJob]:
    found = select(*SHOWN, jobs.c.result).where(jobs.c.id.in_(ids)).order_by(jobs.c.id)
    return [stored_job(row) for row in connection.execute(found)]


def list_jobs(
    database: Database,
    account: str,
    status: Status | None,
    limit: int,
    before: str | None,
    query: str | None = None,
) -> list[StoredJob]:
    # Previews are never indexed.
    wanted = holding(database, account, query) if query else ~jobs.c.transient
    page = select(*SHOWN).filter_by(account=account).where(wanted)
    page = page.order_by(jobs.c.id.desc()).limit(limit)
    if status:
        page = page.where(jobs.c.status == status)
    if before:
        page = page.where(jobs.c.id < before)
    with searching(database) if query else database.read() as connection:
        if query:
            # The ids alone are in an index, so the rows of the jobs passed over are not read.
            ids = connection.scalars(page.with_only_columns(jobs.c.id)).all()
            page = select(*SHOWN).where(jobs.c.id.in_(ids)).order_by(jobs.c.id.desc())
        return [stored_job(row) for row in connection.execute(page)]


def get_source(database: Database, account: str, job_id: str, position: int) -> StoredSource:
    source = (
        select(*sources.c["name", "blob", "speaker_names"], *documents.c["text", "content"])
        .join_from(sources, jobs)
        .outerjoin(documents, (documents.c.id == sources.c.document_id) & ~sources.c.is_outdated)
        .where(_OWNED, sources.c.position == position)
    )
    with database.read() as connection:
        row = connection.execute(source, {"job_id": job_id, "owner": account}).first()
    if row is None:
        raise GistmillError("not_found", "There is no such job or source in this account.")
    document = Document.model_validate_json(row.content) if row.content else None
    if document and row.speaker_names:
        document = document.with_speakers(json.loads(row.speaker_names))
    return StoredSource(row.name, row.text, row.blob, document)


def cancel_job(database: Database, account: str, job_id: str) -> StoredJob:
    """Cancel the job unless it has ended. Its worker finds out at its next heartbeat."""
    whose: dict[str, Any] = {"job_id": job_id, "owner": account}
    with database.read() as connection:
        has_password = bool(connection.scalar(_HAS_PASSWORD, whose))
    end_jobs(database, _CANCEL, may_have_passwords=has_password, **whose, status="canceled")
    return get_job(database, account, job_id)
