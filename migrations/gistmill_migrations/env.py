"""Alembic's entry point. The caller supplies a connection that is inside a transaction."""

from alembic import context

from gistmill_shared.store.tables import schema

context.configure(
    connection=context.config.attributes["connection"], target_metadata=schema, render_as_batch=True
)
context.run_migrations()
