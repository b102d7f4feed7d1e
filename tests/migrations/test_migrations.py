import subprocess

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from dev.stack import GISTMILL
from gistmill_shared.store.tables import schema


def test_the_migrations_make_exactly_the_tables(stack):
    stack.command("migrate")
    with stack.database.read() as connection:
        # The full-text index is made differently on each database.
        others = {"include_name": lambda name, *_: not (name or "").startswith("search_index")}
        assert compare_metadata(MigrationContext.configure(connection, opts=others), schema) == []


def test_a_server_refuses_a_newer_schema(stack):
    change = text("UPDATE alembic_version SET version_num = :version")
    with stack.database.write() as connection:
        current = connection.scalar(text("SELECT version_num FROM alembic_version"))
        connection.execute(change, {"version": "9999"})
    try:
        command = [GISTMILL, "serve", "--port", "0"]
        run = subprocess.run(command, env=stack.environment, capture_output=True, timeout=60)
    finally:
        with stack.database.write() as connection:
            connection.execute(change, {"version": current})
    assert run.returncode != 0
    assert b"from a newer Gistmill" in run.stderr
