"""Opening the job store for a command, and making room for its connections."""

import os
import resource
from contextlib import AbstractContextManager, suppress

from filelock import FileLock, Timeout

from gistmill_migrations import is_from_earlier_release, migrate, require_current
from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings, load_settings
from gistmill_shared.store.database import OUTAGE, Database

_OPEN_FILES = 65_536


def allow_many_sockets() -> None:
    """The usual 1,024 would not hold a thousand waiting clients, or downloads and webhooks."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def open_database(settings: Settings | None = None, *, upgrade: bool | None = None) -> Database:
    """By default SQLite is upgraded, and a cluster's database waits for `gistmill migrate`."""
    os.umask(0o077)
    try:
        database = Database(settings or load_settings())
        if database.is_postgresql:
            (migrate if upgrade else require_current)(database)
        elif not is_from_earlier_release(database):
            migrate(database)
        elif upgrade is not False:
            # That release's server may still be running, and would lose its tables.
            with only_server(database.settings):
                migrate(database)
    except (*OUTAGE, OSError) as error:
        raise GistmillError("unavailable", f"Cannot open the database: {cause_of(error)}") from None
    return database


def cause_of(error: Exception) -> str:
    """The driver's own words, without the statement."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def only_server(settings: Settings) -> AbstractContextManager[object]:
    try:
        return FileLock(settings.data_dir / "serve.lock", timeout=3).acquire()
    except Timeout:
        raise GistmillError(
            "unavailable",
            f"Another server is using {settings.data_dir}. Stop it, or set GISTMILL_DATA_DIR.",
        ) from None
