"""Bringing a database up to this release's tables.

Alembic is imported only to do that, since it would add 8 MB to every server and worker.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, inspect, select, text

from gistmill_shared.errors import GistmillError
from gistmill_shared.store.database import Database

if TYPE_CHECKING:
    from alembic.config import Config

_ADVISORY_LOCK = 0x67697374
# A revision's file is named by its number.
_REVISIONS = [file.name[:4] for file in Path(__file__).with_name("versions").glob("[0-9]*.py")]


def configuration(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "gistmill_migrations:.")
    return config


def migrate(database: Database) -> None:
    with database.write() as connection:
        if database.is_postgresql:
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        if not _is_current(connection):
            from alembic import command

            command.upgrade(configuration(connection), "head")
    database.make_shrinkable()


def require_current(database: Database) -> None:
    with database.read() as connection:
        if not _is_current(connection):
            raise GistmillError("not_ready", "The database is out of date: run `gistmill migrate`.")


def is_from_earlier_release(database: Database) -> bool:
    with database.read() as connection:
        return _revision(connection) not in (None, max(_REVISIONS))


def _is_current(connection: Connection) -> bool:
    return _revision(connection) == max(_REVISIONS)


def _revision(connection: Connection) -> str | None:
    """None for an empty database."""
    found: str | None = None
    if inspect(connection).has_table("alembic_version"):
        found = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found and found not in _REVISIONS:
        raise GistmillError(
            "not_ready",
            f"The database is from a newer Gistmill (schema {found}). Upgrade Gistmill to open it.",
        )
    return found
