"""Removing jobs, or only their original files, down to the last byte."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, select, update

from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import Database
from gistmill_shared.store.documents import delete_unused
from gistmill_shared.store.events import job_ended
from gistmill_shared.store.file_removal import note_unused, remove_noted
from gistmill_shared.store.idempotency import keep_for_the_rest
from gistmill_shared.store.quotas import charge
from gistmill_shared.store.search import forget_unused
from gistmill_shared.store.tables import jobs, sources


def delete_jobs(database: Database, blobs: Blobs, account: str, ids: Sequence[str]) -> int:
    """Returns how many of them the account had."""

    def remove(connection: Connection) -> tuple[list[str], list[str]]:
        owned, held = _lock(connection, account, ids)
        keep_for_the_rest(connection, owned)
        removing = delete(jobs).where(jobs.c.id.in_(owned))
        removed = connection.execute(
            removing.returning(*jobs.c["reel", "made_bytes", "search_entry"])
        ).all()
        forget_unused(connection, [job.search_entry for job in removed])
        freed = sum(job.made_bytes for job in removed)
        freed += delete_unused(connection, {own.document_id for own in held if own.document_id})
        charge(connection, account, -freed)
        files = [job.reel for job in removed if job.reel] + release_files(connection, account, held)
        note_unused(database, connection, files)
        return owned, files

    owned, files = database.write_to_make_room(remove)
    for job_id in owned:
        job_ended.send(job_id)
    remove_noted(database, blobs, files)
    if owned:
        database.erase_traces()
    return len(owned)


def delete_originals(database: Database, blobs: Blobs, account: str, ids: Sequence[str]) -> None:
    """The jobs keep their results and extracted text."""

    def remove(connection: Connection) -> list[str]:
        owned, held = _lock(connection, account, ids)
        with_file = sources.c.job_id.in_(owned) & sources.c.blob.is_not(None)
        connection.execute(update(sources).where(with_file).values(blob=None, size=0, link=None))
        note_unused(database, connection, files := release_files(connection, account, held))
        return files

    remove_noted(database, blobs, database.write_to_make_room(remove))


def _lock(
    connection: Connection, account: str, ids: Sequence[str]
) -> tuple[list[str], list[Row[*tuple[Any, ...]]]]:
    """The account's own jobs among these, with their previews, and their sources."""
    # Holding the account's row keeps a new job from reusing a file that is about to go.
    charge(connection, account, 0)
    named = select(jobs.c.id, jobs.c.account).where(jobs.c.id.in_(ids) | jobs.c.preview_of.in_(ids))
    owned = [
        job.id for job in connection.execute(named.with_for_update()) if job.account == account
    ]
    held = select(*sources.c["blob", "size", "document_id"]).where(sources.c.job_id.in_(owned))
    return owned, list(connection.execute(held))


def release_files(
    connection: Connection, account: str, held: list[Row[*tuple[Any, ...]]]
) -> list[str]:
    """Refund and return the files that no other job shares."""
    sizes = {source.blob: source.size for source in held if source.blob}
    free = [
        key
        for key in sizes
        if not connection.scalar(select(sources.c.blob).filter_by(blob=key).limit(1))
    ]
    charge(connection, account, -sum(sizes[key] for key in free))
    return free
