"""Opening the job store for a command."""

import os

from gistmill_migrations import migrate, require_current
from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings, load_settings
from gistmill_shared.store.database import OUTAGE, Database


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
