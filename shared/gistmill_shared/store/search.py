"""Finding jobs by the words of their names and texts, on each database's full-text index.

Jobs are indexed after they are stored, off their own path. A search first indexes any that wait.
"""

import hashlib
import json
import time
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    and_,
    bindparam,
    delete,
    exists,
    false,
    select,
    text,
    update,
)

from gistmill_shared.errors import GistmillError
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.quotas import charge
from gistmill_shared.store.search_terms import terms_of
from gistmill_shared.store.tables import INDEXED, TO_INDEX, documents, jobs, search_entries, sources

# A job may yet change, or be deleted, and a burst of jobs should not wait for the index.
_SETTLING_SECONDS = 30
_CATCH_UP_SECONDS = 10
_AT_ONCE = 50
_WAITING = select(*jobs.c["account", "id", "name", "finished_at"]).where(text(TO_INDEX))
_POINT = (
    update(jobs)
    .filter_by(id=bindparam("job"), name=bindparam("called"))
    .where(jobs.c.finished_at.is_not_distinct_from(bindparam("ended")))
    .values(search_entry=bindparam("entry"), needs_indexing=False)
)
# Each asks the full-text index once, and then walks the jobs in order until the page is full.
# "IS TRUE" and the plus forbid a join, which would read every job's terms or sort all that match.
_IN_POSTGRESQL = (
    "(search_entry IN (SELECT id FROM search_entries WHERE terms @@ CAST(:terms AS tsquery))) "
    "IS TRUE"
)
_IN_SQLITE = "+search_entry IN (SELECT rowid FROM search_index WHERE search_index MATCH :terms)"
# PostgreSQL's planner counts nothing for fetching a long value, and needs room to hash the matches.
_PLANNING = {"enable_seqscan": "off", "enable_sort": "off", "jit": "off", "work_mem": "256MB"}


def holding(database: Database, account: str, query: str) -> ColumnElement[bool]:
    """The condition that a job's name, its sources' names or their texts have all these words."""
    deadline = time.monotonic() + _CATCH_UP_SECONDS
    while _index_some(database, jobs.c.account == account):
        if time.monotonic() > deadline:
            message = "The history is still being indexed. Search again shortly."
            raise GistmillError("unavailable", message, retry_after=5)
    if not (terms := terms_of(account, [query])):
        return false()
    matching, joint = (_IN_POSTGRESQL, " & ") if database.is_postgresql else (_IN_SQLITE, " AND ")
    return and_(text(INDEXED), text(matching).bindparams(terms=joint.join(terms)))


@contextmanager
def searching(database: Database) -> Iterator[Connection]:
    """A connection on which to ask for the jobs `holding` some words."""
    with database.snapshot() as connection:
        if database.is_postgresql:
            settings = (f"SET LOCAL {name} = '{value}'" for name, value in _PLANNING.items())
            connection.exec_driver_sql(";".join(settings))
        yield connection


def index_settled(database: Database) -> None:
    while _index_some(database, jobs.c.finished_at < Now() - _SETTLING_SECONDS):
        pass


def forget_unused(connection: Connection, entries: Collection[int | None]) -> None:
    """The caller holds the account's row."""
    if ids := set(entries) - {None}:
        unused = ~exists().where(jobs.c.search_entry == search_entries.c.id)
        connection.execute(delete(search_entries).where(search_entries.c.id.in_(ids), unused))


def _index_some(database: Database, among: ColumnElement[bool]) -> bool:
    """False if none was waiting."""
    by_account = defaultdict(list)
    with database.read() as connection:
        oldest = _WAITING.where(among).order_by(jobs.c.account, jobs.c.id).limit(_AT_ONCE)
        for job in connection.execute(oldest):
            by_account[job.account].append(job)
    for account, waiting in by_account.items():
        _index(database, account, waiting)
    return bool(by_account)


def _index(database: Database, account: str, waiting: Sequence[Row[*tuple[Any, ...]]]) -> None:
    parts = defaultdict(list)
    its_sources = select(*sources.c["job_id", "name", "title", "document_id"])
    with database.read() as connection:
        found = its_sources.where(sources.c.job_id.in_([job.id for job in waiting]))
        for job_id, *part in connection.execute(found.order_by(sources.c.position)):
            parts[job_id].append(part)
    digests = {
        job.id: hashlib.sha256(json.dumps([account, job.name, parts[job.id]]).encode()).hexdigest()
        for job in waiting
    }
    known = select(*search_entries.c["digest", "id"]).where(
        search_entries.c.digest.in_(digests.values())
    )
    with database.read() as connection:
        terms: dict[str, str | None] = dict.fromkeys(connection.scalars(known))
        for job in waiting:
            if digests[job.id] not in terms:
                texts = _texts(connection, job.name, parts[job.id])
                terms[digests[job.id]] = " ".join(terms_of(account, texts))
    with database.write() as connection:
        charge(connection, account, 0)
        if new := [{"digest": own, "terms": its} for own, its in terms.items() if its is not None]:
            connection.execute(database.upsert(search_entries).on_conflict_do_nothing(), new)
        entries = {entry.digest: entry.id for entry in connection.execute(known)}
        earlier = select(jobs.c.search_entry).where(jobs.c.id.in_(digests))
        replaced = connection.scalars(earlier).all()
        # A job that has changed meanwhile, or whose entry has gone, waits for the next round.
        rows = [
            {"job": job.id, "called": job.name, "ended": job.finished_at, "entry": entry}
            for job in waiting
            if (entry := entries.get(digests[job.id]))
        ]
        if rows:
            connection.execute(_POINT, rows)
        forget_unused(connection, [*replaced, *entries.values()])


def _texts(connection: Connection, name: str, parts: Sequence[Sequence[Any]]) -> Iterator[str]:
    yield name
    for source_name, title, _ in parts:
        # Submitted text with no title is called "text".
        yield f"{'' if source_name == 'text' else source_name} {title or ''}"
    for *_, document in parts:
        found = select(*documents.c["text", "content"]).filter_by(id=document)
        for submitted, content in connection.execute(found).all():
            yield submitted if content is None else json.loads(content)["text"]
