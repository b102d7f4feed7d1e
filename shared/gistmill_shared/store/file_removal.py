"""Removing stored files that no job needs, however long the store is away."""

import logging
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import islice

from sqlalchemy import Connection, delete, select, update

from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import OUTAGE, Database, Now
from gistmill_shared.store.tables import installation, jobs, pending_deletes, sources

log = logging.getLogger(__name__)

FILE_COLUMNS = (sources.c.blob, jobs.c.reel)
# A file is stored just before the row that refers to it. This is far longer than that can take.
STRAY_SECONDS = 3600
KEEP_SECONDS = 15
_AT_ONCE = 200


def note_unused(database: Database, connection: Connection, keys: Collection[str]) -> None:
    """Call in the transaction that stops referring to the files."""
    if keys:
        noting = database.upsert(pending_deletes).on_conflict_do_nothing()
        connection.execute(noting, [{"key": key} for key in keys])


def remove_noted(database: Database, blobs: Blobs, keys: Collection[str] | None = None) -> None:
    """These files, or all that are noted. Any that cannot go now are left for a later call."""
    noted = select(pending_deletes.c.key)
    with suppress(*OUTAGE):
        with database.read() as connection:
            rest = iter(connection.scalars(noted).all() if keys is None else keys)
        while batch := list(islice(rest, _AT_ONCE)):
            with database.read() as connection:
                if connection.scalar(select(installation.c.keep_files_until > Now())):
                    return
                unused = _unused(connection, batch)
            gone = []
            try:
                for key in batch:
                    if key in unused:
                        blobs.delete(key)
                    gone.append(key)
            except OSError:
                log.warning("A deleted job's file stays until the store is back", exc_info=True)
                return
            finally:
                if gone:
                    with database.write_once(durable=False) as connection:
                        connection.execute(
                            delete(pending_deletes).where(pending_deletes.c.key.in_(gone))
                        )


def remove_if_unused(database: Database, blobs: Blobs, keys: Collection[str]) -> None:
    with database.read() as connection:
        unused = _unused(connection, keys)
    if unused:
        with database.write() as connection:
            note_unused(database, connection, unused)
        remove_noted(database, blobs, unused)


def remove_strays(database: Database, blobs: Blobs) -> None:
    """Remove files whose process died between storing them and writing that down."""
    until = time.time() - STRAY_SECONDS
    old = (key for key, stored_at in blobs.listing() if stored_at < until)
    while keys := list(islice(old, _AT_ONCE)):
        remove_if_unused(database, blobs, keys)


@contextmanager
def keeping_files(database: Database) -> Iterator[None]:
    """No process removes a stored file meanwhile, or for a few seconds after."""
    stop = threading.Event()

    def extend() -> None:
        # On a full disk little is deleted, and a backup is wanted more than ever.
        with suppress(*OUTAGE), database.write_once(durable=False) as connection:
            connection.execute(update(installation).values(keep_files_until=Now() + KEEP_SECONDS))

    def renew() -> None:
        while not stop.wait(KEEP_SECONDS / 10):
            extend()

    extend()
    renewing = threading.Thread(target=renew, daemon=True)
    renewing.start()
    try:
        yield
    finally:
        stop.set()
        renewing.join()


def _unused(connection: Connection, keys: Collection[str]) -> set[str]:
    unused = set(keys)
    for column in FILE_COLUMNS:
        unused -= set(connection.scalars(select(column).where(column.in_(unused))))
    return unused
