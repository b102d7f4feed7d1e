"""Renaming a job, or the speakers in it. Its documents are shared, so they do not change."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import Connection, select, update

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.changes import JobChanges
from gistmill_shared.schemas.documents import Document
from gistmill_shared.store.database import Database
from gistmill_shared.store.jobs import no_such_job
from gistmill_shared.store.quotas import charge
from gistmill_shared.store.tables import documents, jobs, sources


def rename(database: Database, account: str, job_id: str, changes: JobChanges) -> None:
    its_job = update(jobs).filter_by(id=job_id)
    with database.write() as connection:
        charge(connection, account, 0)
        found = select(*jobs.c["finished_at", "result"]).filter_by(id=job_id, account=account)
        job = connection.execute(found.with_for_update()).first()
        if job is None:
            raise no_such_job()
        if changes.name:
            connection.execute(its_job.values(name=changes.name, needs_indexing=True))
        if not changes.speaker_names:
            return
        if job.finished_at is None:
            raise GistmillError("not_ready", "Wait for the job to end, then name its speakers.")
        result = json.loads(job.result or "{}")
        named, renamed = _name_speakers(connection, job_id, changes.speaker_names, result)
        if result:
            _reword(result, renamed)
            for part in _parts(result):
                if part.get("speaker") and part["source"] in named:
                    part["speaker"] = named[part["source"]].speaker_at(part["start"])
                elif part.get("speaker") in renamed:
                    part["speaker"] = renamed[part["speaker"]]
                if part.get("owner") in renamed:
                    part["owner"] = renamed[part["owner"]]
            text = json.dumps(result, ensure_ascii=False, separators=(",", ":"))
            grown = len(text.encode()) - len(job.result.encode())
            connection.execute(its_job.values(result=text, made_bytes=jobs.c.made_bytes + grown))


def _name_speakers(
    connection: Connection, job_id: str, asked: Mapping[str, str], result: dict[str, Any]
) -> tuple[dict[int, Document], dict[str, str]]:
    """The documents with their new names, by position; and each new name by the one it replaces."""
    found = select(*sources.c["position", "speaker_names"], *documents.c["text", "content"])
    rows = connection.execute(found.join_from(sources, documents).where(sources.c.job_id == job_id))
    named, renamed, known = {}, {}, set[str]()
    for source in rows.all():
        names = json.loads(source.speaker_names or "{}")
        document = source.content and Document.model_validate_json(source.content)
        if document:
            firsts = {block.speaker for block in document.blocks}
        else:
            # Submitted text is stored as it came, so any name in it may be a speaker's.
            own = (part for part in _parts(result) if part.get("source") == source.position)
            firsts = {part.get("speaker") for part in own}
            firsts |= {name for name in asked if name in source.text}
            firsts = firsts - set(names.values()) | set(names)
        presents = {first: names.get(first, first) for first in firsts if first}
        for first, present in presents.items():
            known |= {first, present}
            # A first name that has passed to someone else means that person.
            if new := asked.get(present) or (first not in presents.values() and asked.get(first)):
                names[first] = renamed[present] = new
        its_source = update(sources).filter_by(job_id=job_id, position=source.position)
        connection.execute(its_source.values(speaker_names=json.dumps(names)))
        if document:
            named[source.position] = document.with_speakers(names)
    if unknown := asked.keys() - known:
        raise GistmillError(
            "invalid_request",
            f"`speaker_names`: nobody in this job is called {', '.join(sorted(unknown))}.",
        )
    return named, renamed


def _parts(value: Any) -> Iterator[dict[str, Any]]:
    """Every object in some JSON, at any depth."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for each in value:
            yield from _parts(each)


def _reword(result: dict[str, Any], renamed: Mapping[str, str]) -> None:
    """The names in what a model wrote. Quotations stay as they were said."""
    if not (result.get("generated") and renamed):
        return
    names = re.compile(
        rf"(?<!\w)({'|'.join(map(re.escape, sorted(renamed, key=len)[::-1]))})(?!\w)"
    )

    def reworded(text: str) -> str:
        return names.sub(lambda found: renamed[found[0]], text)

    result["summary"] = reworded(result["summary"])
    minutes = [item for items in (result.get("minutes") or {}).values() for item in items]
    for part in (*result["generated"], *(result.get("answers") or ()), *minutes):
        part["text"] = part["text"] and reworded(part["text"])
