"""The tables. Times are seconds since the epoch, by the database's clock."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    text,
    true,
)
from sqlalchemy.dialects.postgresql import TSVECTOR

schema = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pk",
        "fk": "%(table_name)s_%(column_0_name)s_fk",
        "uq": "%(table_name)s_%(column_0_name)s_unique",
    }
)


TO_INDEX = "needs_indexing AND NOT transient"
INDEXED = "search_entry IS NOT NULL"


def _partial_index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, sqlite_where=text(where), postgresql_where=text(where))


def _job_id(*, primary_key: bool = False) -> Column[Any]:
    job = ForeignKey("jobs.id", ondelete="CASCADE")
    return Column("job_id", Text, job, nullable=False, primary_key=primary_key)


# One row.
installation = Table(
    "installation",
    schema,
    # Random. The keys of this database's files begin with it.
    Column("mark", Text, primary_key=True),
    # A backup or a restore is under way until then, so no stored file may be removed.
    Column("keep_files_until", Double, nullable=False),
)

# Where the volume of each folder of stored files was last mounted. Machines may differ in both.
mount_points = Table(
    "mount_points",
    schema,
    Column("folder", Text, primary_key=True),
    Column("mount_point", Text, nullable=False),
)

# Stored files that no job needs any more. A row stays until its file is known to have gone.
pending_deletes = Table("pending_deletes", schema, Column("key", Text, primary_key=True))

accounts = Table(
    "accounts",
    schema,
    Column("name", Text, primary_key=True),
    Column("webhook_secret", Text, nullable=False),
    Column("previous_webhook_secret", Text),
    Column("webhook_secret_rotated_at", Double),
    # Signs media tokens.
    Column("token_secret", Text, nullable=False),
    Column("stored_bytes", BigInteger, nullable=False, default=0),
    # Never less than the number of unfinished jobs: they are counted only when this is too high.
    Column("unfinished_at_most", BigInteger, nullable=False, default=0),
    Column("minute_started_at", Double, nullable=False, default=0.0),
    Column("minute_requests", BigInteger, nullable=False, default=0),
    Column("created_at", Double, nullable=False),
)

keys = Table(
    "keys",
    schema,
    Column("id", Text, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("account", Text, ForeignKey("accounts.name"), nullable=False),
    Column("created_at", Double, nullable=False),
    Column("revoked_at", Double),
)

jobs = Table(
    "jobs",
    schema,
    Column("id", Text, primary_key=True),
    Column("account", Text, ForeignKey("accounts.name"), nullable=False),
    Column("name", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("queue", Text, nullable=False),
    Column("transient", Boolean, nullable=False, default=False),
    # The job that a transient one was made from. Deleting that job deletes this one.
    Column("preview_of", Text),
    Column("stage", Text),
    Column("progress", Double, nullable=False, default=0.0),
    # Each claim draws a new number: a worker's writes count only while it holds the latest.
    Column("claim", Integer, nullable=False, default=0),
    Column("attempts", Integer, nullable=False, default=0),
    Column("crashes", Integer, nullable=False, default=0),
    Column("run_at", Double, nullable=False),
    Column("lease_until", Double),
    Column("created_at", Double, nullable=False),
    Column("started_at", Double),
    Column("finished_at", Double),
    Column("options", Text, nullable=False),
    Column("password", Text),
    Column("webhook_url", Text),
    Column("metadata", Text, nullable=False),
    Column("error_code", Text),
    Column("error_message", Text),
    Column("reel", Text),
    # Of its result and its reel. A trigger notes each change in `pending_charges`.
    Column("made_bytes", BigInteger, nullable=False, default=0),
    # SQLite reads through a long value to reach those after it, so they are seldom set.
    Column("result", Text),
    # As JSON, what a running job has written so far.
    Column("partial", Text),
    # As JSON, what servers have answered an unfinished job. Its next run is given them.
    Column("replies", Text),
    # How much of `run_at` is a wait on purpose. It shows a clock that was set back.
    Column("delay", Double, nullable=False, server_default="0"),
    Index("jobs_by_account", "account", "id"),
    Index("jobs_by_status", "account", "status", "id"),
    _partial_index("jobs_queued", "queue", "account", "run_at", where="status = 'queued'"),
    _partial_index("jobs_running", "lease_until", where="status = 'running'"),
    _partial_index("jobs_ended", "finished_at", where="finished_at IS NOT NULL"),
    _partial_index("jobs_transient", "finished_at", where="transient"),
    _partial_index("jobs_by_origin", "preview_of", where="preview_of IS NOT NULL"),
    _partial_index("jobs_by_reel", "reel", where="reel IS NOT NULL"),
    # Its name or its documents have changed since `search_entry` was set.
    Column("needs_indexing", Boolean, nullable=False, server_default=true()),
    Column("search_entry", BigInteger),
    _partial_index("jobs_to_index", "account", "id", where=TO_INDEX),
    _partial_index("jobs_to_search", "account", "id", "search_entry", where=INDEXED),
    _partial_index("jobs_by_entry", "search_entry", where=INDEXED),
)

# A job's end would otherwise wait for its account's row, which every submission locks.
pending_charges = Table(
    "pending_charges",
    schema,
    Column("account", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
)

# Shared by the jobs that reuse it, and deleted with the last of them.
documents = Table(
    "documents",
    schema,
    Column("id", Text, primary_key=True),
    # With all that is derived from it. It counts once against the account.
    Column("size", BigInteger, nullable=False),
    # As JSON, `Document.read_with`, so that a reuse need not load the rest.
    Column("read_with", Text),
    # One of these: submitted text, or as JSON the Document that was read from a file.
    Column("text", Text),
    Column("content", Text),
)

# Shared by the jobs that have the same names and documents, and deleted with the last of them.
# The full-text index of `terms` is `search_index`, which each database makes in its own way.
search_entries = Table(
    "search_entries",
    schema,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("digest", Text, nullable=False, unique=True),
    Column("terms", Text().with_variant(TSVECTOR, "postgresql"), nullable=False),
)

derived = Table(
    "derived",
    schema,
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

sources = Table(
    "sources",
    schema,
    _job_id(primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("title", Text),
    Column("url", Text),
    # The stored original. Jobs that reuse a source share it.
    Column("blob", Text),
    # Of the original, which counts once against the account.
    Column("size", BigInteger, nullable=False),
    Column("checkpoint", Text),
    Column("document_id", Text, ForeignKey("documents.id")),
    # The document was read with other options, and has yet to be replaced.
    Column("is_outdated", Boolean, nullable=False, server_default=false()),
    # As JSON, where `blob` was downloaded from.
    Column("link", Text),
    Index("sources_by_document", "document_id"),
    # As JSON, the names that its document's speakers were given.
    Column("speaker_names", Text),
    _partial_index("sources_by_blob", "blob", where="blob IS NOT NULL"),
)

webhooks = Table(
    "webhooks",
    schema,
    _job_id(primary_key=True),
    # No account, host or endpoint may take all of a webhook sender's room.
    Column("account", Text, nullable=False),
    Column("host", Text, nullable=False),
    Column("endpoint", Text, nullable=False),
    Column("tries", Integer, nullable=False, default=0),
    # Null once the webhook has arrived or been given up.
    Column("run_at", Double),
    # As in `jobs`.
    Column("delay", Double, nullable=False, server_default="0"),
    _partial_index("webhooks_due", "run_at", where="run_at IS NOT NULL"),
)

deliveries = Table(
    "deliveries",
    schema,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    _job_id(),
    Column("at", Double, nullable=False),
    Column("status_code", Integer),
    Column("error", Text),
    Index("deliveries_by_job", "job_id"),
)

idempotency_keys = Table(
    "idempotency_keys",
    schema,
    Column("account", Text, primary_key=True),
    Column("digest", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    # One of the request's jobs that remain, with which the key is forgotten, and all its jobs.
    _job_id(),
    Column("job_ids", Text, nullable=False),
    Index("idempotency_keys_by_job", "job_id"),
)

counters = Table(
    "counters",
    schema,
    Column("name", Text, primary_key=True),
    Column("label", Text, primary_key=True),
    Column("value", Double, nullable=False),
)
