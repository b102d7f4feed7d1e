"""Each document in a row of its own, which jobs share; search; deletes that wait."""

import hashlib
import json
import secrets
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import TSVECTOR

revision = "0002"
down_revision = "0001"

_NOTE_CHARGE = """
    INSERT INTO pending_charges (account, size)
    VALUES (NEW.account, NEW.made_bytes - OLD.made_bytes)
"""
_ON_CHARGE = "CREATE TRIGGER jobs_charge AFTER UPDATE OF made_bytes ON jobs FOR EACH ROW"
_READING_DEFAULTS = {"column": None, "reader": "auto", "speech_engine": "auto"}


def upgrade() -> None:
    connection = op.get_bind()
    is_postgresql = connection.dialect.name == "postgresql"
    _add_tables()
    op.add_column("jobs", sa.Column("partial", sa.Text()))
    op.add_column("jobs", sa.Column("replies", sa.Text()))
    _add_delays()
    op.add_column("sources", sa.Column("link", sa.Text()))
    op.add_column("sources", sa.Column("document_id", sa.Text()))
    op.add_column(
        "sources", sa.Column("is_outdated", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    _move_documents(connection)
    with op.batch_alter_table("sources") as sources:
        sources.drop_column("text")
        sources.drop_column("document")
        sources.create_foreign_key("sources_document_id_fk", "documents", ["document_id"], ["id"])
    op.create_index("sources_by_document", "sources", ["document_id"])
    op.add_column("sources", sa.Column("speaker_names", sa.Text()))
    _add_search(is_postgresql)
    _count_again("octet_length({})" if is_postgresql else "length(CAST({} AS BLOB))")
    if is_postgresql:
        op.execute(
            "CREATE FUNCTION note_charge() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN {_NOTE_CHARGE}; RETURN NULL; END $$"
        )
        op.execute(f"{_ON_CHARGE} EXECUTE FUNCTION note_charge()")
    else:
        op.execute(f"{_ON_CHARGE} BEGIN {_NOTE_CHARGE}; END")


def _add_search(is_postgresql: bool) -> None:
    """The server fills it in afterwards."""
    op.add_column(
        "jobs", sa.Column("needs_indexing", sa.Boolean(), nullable=False, server_default=sa.true())
    )
    op.add_column("jobs", sa.Column("search_entry", sa.BigInteger()))
    for name, columns, where in (
        ("jobs_to_index", ["account", "id"], "needs_indexing AND NOT transient"),
        ("jobs_to_search", ["account", "id", "search_entry"], "search_entry IS NOT NULL"),
        ("jobs_by_entry", ["search_entry"], "search_entry IS NOT NULL"),
    ):
        op.create_index(
            name, "jobs", columns, sqlite_where=sa.text(where), postgresql_where=sa.text(where)
        )
    op.create_table(
        "search_entries",
        sa.Column("id", sa.BigInteger() if is_postgresql else sa.Integer(), primary_key=True),
        sa.Column("digest", sa.Text(), nullable=False, unique=True),
        sa.Column("terms", TSVECTOR() if is_postgresql else sa.Text(), nullable=False),
    )
    if is_postgresql:
        op.execute("CREATE INDEX search_index ON search_entries USING gin (terms)")
        return
    op.execute("""
        CREATE VIRTUAL TABLE search_index USING fts5(
            terms, content=search_entries, content_rowid=id,
            tokenize=ascii, detail=none, columnsize=0
        )
    """)
    op.execute("""
        CREATE TRIGGER search_entries_add AFTER INSERT ON search_entries BEGIN
            INSERT INTO search_index (rowid, terms) VALUES (NEW.id, NEW.terms);
        END
    """)
    op.execute("""
        CREATE TRIGGER search_entries_remove AFTER DELETE ON search_entries BEGIN
            INSERT INTO search_index (search_index, rowid, terms)
            VALUES ('delete', OLD.id, OLD.terms);
        END
    """)


def _add_delays() -> None:
    """Whatever is waiting to be tried again is given the longest wait that it could have."""
    for table in ("jobs", "webhooks"):
        op.add_column(table, sa.Column("delay", sa.Double(), nullable=False, server_default="0"))
    op.execute("UPDATE jobs SET delay = 21600 WHERE status = 'queued' AND attempts > 0")
    op.execute("UPDATE webhooks SET delay = 103680 WHERE run_at IS NOT NULL AND tries > 0")


def _add_tables() -> None:
    installation = op.create_table(
        "installation",
        sa.Column("mark", sa.Text(), primary_key=True),
        sa.Column("keep_files_until", sa.Double(), nullable=False),
    )
    op.bulk_insert(installation, [{"mark": secrets.token_hex(6), "keep_files_until": 0}])
    op.create_table(
        "mount_points",
        sa.Column("folder", sa.Text(), primary_key=True),
        sa.Column("mount_point", sa.Text(), nullable=False),
    )
    op.create_table("pending_deletes", sa.Column("key", sa.Text(), primary_key=True))
    op.create_table(
        "pending_charges",
        sa.Column("account", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "documents",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("read_with", sa.Text()),
        sa.Column("text", sa.Text()),
        sa.Column("content", sa.Text()),
    )
    op.create_table(
        "derived",
        sa.Column(
            "document_id",
            sa.Text(),
            sa.ForeignKey("documents.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )


def _move_documents(connection: sa.Connection) -> None:
    """An account's identical copies become one row, named after the oldest."""
    read = sa.text("SELECT text, document FROM sources WHERE job_id = :job AND position = :at")
    add = sa.text("INSERT INTO documents VALUES (:id, :size, :read_with, :text, :content)")
    point = sa.text(
        "UPDATE sources SET document_id = :id, text = NULL, document = NULL, "
        "size = CASE WHEN blob IS NULL THEN 0 ELSE size END WHERE job_id = :job AND position = :at"
    )
    seen: dict[bytes, str] = {}
    for job, at, account, options in _sources(connection):
        place = {"job": job, "at": at}
        text, content = connection.execute(read, place).one()
        if text is None and content is None:
            continue
        digest = hashlib.sha256(json.dumps([account, text, content]).encode()).digest()
        if digest not in seen:
            seen[digest] = f"{job}.{at}"
            row = {"id": seen[digest], "text": text, "content": None, "read_with": None}
            if text is None:
                document = json.loads(content)
                document["read_with"] = _read_with(document, json.loads(options))
                row["read_with"] = json.dumps(document["read_with"])
                row["content"] = json.dumps(document, ensure_ascii=False, separators=(",", ":"))
            connection.execute(add, row | {"size": len((row["content"] or text).encode())})
        connection.execute(point, place | {"id": seen[digest]})


def _sources(connection: sa.Connection) -> Iterator[sa.Row[*tuple[Any, ...]]]:
    page = sa.text(
        "SELECT job_id, position, account, options FROM sources JOIN jobs ON jobs.id = job_id "
        "WHERE (job_id, position) > (:job, :at) ORDER BY job_id, position LIMIT 1000"
    )
    after = {"job": "", "at": 0}
    while rows := connection.execute(page, after).all():
        yield from rows
        after = {"job": rows[-1].job_id, "at": rows[-1].position}


def _read_with(document: dict[str, Any], options: dict[str, Any]) -> dict[str, Any]:
    read_with = {name: options.get(name, default) for name, default in _READING_DEFAULTS.items()}
    if document.get("media_type") or "tesseract" in document.get("read_by", ""):
        read_with["language"] = document.get("language") or options.get("language")
    if document.get("media_type"):
        read_with |= {"speakers": "off", "vocabulary": []}
    return read_with


def _count_again(size_of: str) -> None:
    """A job is charged for its reel and its result, and an account once for each document."""
    # A reel's size was never stored apart from that of the text that its job fetched or copied.
    copied = """
        (SELECT COALESCE(SUM(documents.size), 0) FROM sources
        JOIN documents ON documents.id = document_id
        WHERE job_id = jobs.id AND content IS NOT NULL
            AND (url IS NOT NULL OR documents.id != job_id || '.' || position))
    """
    op.execute(f"""
        UPDATE jobs SET made_bytes = COALESCE({size_of.format("result")}, 0) + CASE
            WHEN reel IS NULL THEN 0 WHEN made_bytes > {copied} THEN made_bytes - {copied} ELSE 0
        END
    """)
    own = "FROM sources JOIN jobs ON jobs.id = job_id WHERE account = accounts.name"
    op.execute(f"""
        UPDATE accounts SET stored_bytes =
            (SELECT COALESCE(SUM(made_bytes), 0) FROM jobs WHERE account = accounts.name)
            + (SELECT COALESCE(SUM(size), 0) FROM documents WHERE id IN (SELECT document_id {own}))
            + (SELECT COALESCE(SUM(size), 0) FROM
                (SELECT DISTINCT blob, size {own} AND blob IS NOT NULL) AS files)
    """)
