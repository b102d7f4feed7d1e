"""A new job's share in an earlier job's files and documents."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Connection, Row, select

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from gistmill_shared.store.jobs import no_such_job
from gistmill_shared.store.quotas import charge
from gistmill_shared.store.tables import documents, jobs, sources


@dataclass(frozen=True)
class Reusable:
    name: str
    # The job that a preview of this one goes with.
    origin: str
    options: Options
    sources: Sequence[Row[*tuple[Any, ...]]]

    @classmethod
    def find(cls, connection: Connection, account: str, job_id: str) -> Self:
        # Holding the account's row keeps a delete from taking what is about to be shared.
        charge(connection, account, 0)
        found = select(*jobs.c["name", "options", "finished_at", "preview_of"])
        job = connection.execute(found.filter_by(id=job_id, account=account)).first()
        if job is None:
            raise no_such_job()
        if job.finished_at is None:
            raise GistmillError("not_ready", "That job has not ended. Wait for it, then reuse it.")
        its_sources = select(sources, documents.c.read_with).outerjoin_from(sources, documents)
        return cls(
            job.name,
            job.preview_of or job_id,
            Options.model_validate_json(job.options),
            connection.execute(its_sources.where(sources.c.job_id == job_id)).all(),
        )

    def rows_for(self, job_id: str, options: Options) -> Iterator[dict[str, object]]:
        may_resume = not options.differ_from(self.options.reading())
        for source in self.sources:
            row = dict(source._mapping)
            read_with = row.pop("read_with")
            is_outdated = bool(read_with) and _is_outdated(json.loads(read_with), options)
            must_read = is_outdated or source.document_id is None
            if must_read and not (source.blob or source.url):
                raise GistmillError("not_found", f"{source.name} is no longer kept. Send it again.")
            checkpoint = source.checkpoint if must_read and may_resume else None
            if source.url and source.document_id is None and checkpoint is None:
                # A download that could not be read is fetched afresh.
                row |= {"blob": None, "size": 0, "link": None}
            yield row | {"job_id": job_id, "is_outdated": is_outdated, "checkpoint": checkpoint}


def _is_outdated(read_with: dict[str, Any], options: Options) -> bool:
    # Only a file that was skipped for want of a password depends on one.
    return options.differ_from(read_with) or ("password" in read_with and bool(options.password))
