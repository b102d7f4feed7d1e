"""Bringing a database up to this release's tables."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select

from gistmill_shared.errors import GistmillError
from gistmill_shared.store.database import Database

_ADVISORY_LOCK = 0x67697374


def configuration(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "gistmill_migrations:.")
    return config


def migrate(database: Database) -> None:
    with database.write() as connection:
        if database.is_postgresql:
            connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        if not _is_current(connection):
            command.upgrade(configuration(connection), "head")
    database.make_shrinkable()


def require_current(database: Database) -> None:
    with database.read() as connection:
        if not _is_current(connection):
            raise GistmillError("not_ready", "The database is out of date: run `gistmill migrate`.")


def _is_current(connection: Connection) -> bool:
    scripts = ScriptDirectory.from_config(configuration(connection))
    found = MigrationContext.configure(connection).get_current_revision()
    if found and found not in {script.revision for script in scripts.walk_revisions()}:
        raise GistmillError(
            "not_ready",
            f"The database is from a newer Gistmill (schema {found}). Upgrade Gistmill to open it.",
        )
    return found == scripts.get_current_head()
