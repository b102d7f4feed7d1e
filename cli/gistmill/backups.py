"""Copying a whole store to a folder, and back. The folder is laid out as a data folder is."""

import shutil
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, delete, func, select, union, update

from gistmill_migrations import is_from_earlier_release, migrate
from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings
from gistmill_shared.store import tables
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.database import FILE_NAME, Database
from gistmill_shared.store.file_removal import FILE_COLUMNS, keeping_files
from gistmill_shared.store.folder import sync
from gistmill_shared.store.scratch import upload_folder

# Each install has its own, and builds its own search index.
_OWN_TABLES = (
    tables.installation,
    tables.mount_points,
    tables.pending_deletes,
    tables.search_entries,
)
_OWN_COLUMNS = ("needs_indexing", "search_entry")
_ROWS_AT_ONCE = 20


class Copied(NamedTuple):
    jobs: int
    files: int
    # Jobs refer to these, but they were not there to copy.
    lost_files: int


def back_up(database: Database, folder: Path) -> Copied:
    if folder.exists() and any(folder.iterdir()):
        raise GistmillError("invalid_request", f"{folder} is not empty. Name a new folder.")
    folder.mkdir(parents=True, exist_ok=True)
    folder.chmod(0o700)
    blobs = Blobs(database.settings, database)
    # The database is moved into place last, so a backup that was cut off is not taken for whole.
    with TemporaryDirectory(dir=folder, prefix="unfinished.") as name, keeping_files(database):
        with _sqlite_in(Path(name)) as copy:
            _snapshot(database, copy)
            jobs, keys = _contents(copy)
        (files := Path(name, "files")).mkdir()
        lost = sum(not _download(blobs, key, files) for key in keys)
        for part in (files, Path(name, FILE_NAME)):
            sync(part)
            part.rename(folder / part.name)
    sync(folder)
    return Copied(jobs, len(keys) - lost, lost)


def restore(database: Database, folder: Path) -> Copied:
    if not (folder / FILE_NAME).is_file():
        message = f"{folder} is not a whole backup: it has no {FILE_NAME}."
        raise GistmillError("not_found", message)
    with database.read() as connection:
        _require_empty(connection)
    blobs = Blobs(database.settings, database)
    with upload_folder(database.settings) as scratch, keeping_files(database):
        # It may be from an earlier release, and the backup itself is never changed.
        for part in folder.glob(f"{FILE_NAME}*"):
            shutil.copyfile(part, scratch / part.name)
        with _sqlite_in(scratch) as copy:
            migrate(copy)
            jobs, keys = _contents(copy)
            # Under new keys, so that the install it came from can share the file store.
            found = (file for key in keys if (file := folder / "files" / Path(key).name).is_file())
            new_keys = {file.name: _upload(blobs, file, scratch) for file in found}
            with copy.snapshot() as source, database.write() as target:
                _require_empty(target)
                target.execute(delete(tables.pending_charges))
                _copy_rows(source, database, target, new_keys)
                running = update(tables.jobs).filter_by(status="running")
                target.execute(running.values(status="queued", stage=None, lease_until=None))
    return Copied(jobs, len(new_keys), len(keys) - len(new_keys))


def _sqlite_in(folder: Path) -> closing[Database]:
    return closing(Database(Settings(data_dir=folder, database_url=None, broker_url=None)))


def _snapshot(database: Database, copy: Database) -> None:
    if is_from_earlier_release(database):
        # It is left as it is, so that there is a way back to that release.
        with database.read() as source:
            source.exec_driver_sql("VACUUM INTO ?", (str(copy.settings.data_dir / FILE_NAME),))
        return
    migrate(copy)
    with database.snapshot() as source, copy.write() as target:
        _copy_rows(source, copy, target, {})
    copy.erase_traces()


def _require_empty(connection: Connection) -> None:
    if connection.scalar(select(tables.jobs.c.id).limit(1)):
        raise GistmillError(
            "invalid_request",
            "This service has jobs already. Restore into a new data folder or an empty database.",
        )


def _contents(database: Database) -> tuple[int, list[str]]:
    keys = union(*(select(column).where(column.is_not(None)) for column in FILE_COLUMNS))
    with database.read() as connection:
        jobs = connection.execute(select(func.count()).select_from(tables.jobs)).scalar_one()
        return jobs, list(connection.scalars(keys))


def _copy_rows(
    source: Connection, database: Database, target: Connection, new_keys: Mapping[str, str]
) -> None:
    for table in tables.schema.sorted_tables:
        if table in _OWN_TABLES:
            continue
        # Numbers that the database gives out are given out again, in the same order.
        columns = [
            column
            for column in table.c
            if column is not table.autoincrement_column and column.name not in _OWN_COLUMNS
        ]
        files = [column.name for column in FILE_COLUMNS if column.table is table]
        found = select(*columns).order_by(*table.primary_key)
        rows = source.execute(found.execution_options(yield_per=_ROWS_AT_ONCE)).mappings()
        adding = _replacing(database, table)
        for batch in rows.partitions():
            target.execute(
                adding,
                [
                    {**row, **{name: new_keys.get(row[name], row[name]) for name in files}}
                    for row in batch
                ],
            )


def _replacing(database: Database, table: Table) -> Any:
    """A service that has only been started already has an account, a key and some counts."""
    adding = database.upsert(table)
    if table not in (tables.accounts, tables.keys, tables.counters):
        return adding
    return adding.on_conflict_do_update(index_elements=table.primary_key, set_=adding.excluded)


def _download(blobs: Blobs, key: str, folder: Path) -> bool:
    try:
        blobs.size(key)
    except FileNotFoundError:
        return False
    with (folder / key).open("wb") as copy:
        copy.writelines(blobs.stream(key))
    sync(folder / key)
    return True


def _upload(blobs: Blobs, file: Path, scratch: Path) -> str:
    """By way of a copy, since a folder store links to what it is given."""
    copy = Path(shutil.copyfile(file, scratch / file.name))
    try:
        return blobs.put(copy)
    finally:
        copy.unlink()
