"""Opening the job store for a command, and making room for its connections."""

import os
import resource
from contextlib import suppress

from gistmill_migrations import migrate, require_current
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


def open_database(settings: Settings | None = None, *, upgrade: bool = False) -> Database:
    """SQLite is always upgraded. A cluster's database waits for `gistmill migrate`."""
    os.umask(0o077)
    try:
        database = Database(settings or load_settings())
        (migrate if upgrade or not database.is_postgresql else require_current)(database)
    except (*OUTAGE, OSError) as error:
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        raise GistmillError("unavailable", f"Cannot open the database: {cause}") from None
    return database
