"""Documents, and what is derived from them. Each is stored once, however many jobs use it."""

from collections.abc import Collection
from typing import Literal

from sqlalchemy import Connection, delete, exists, func, insert, select, update

from gistmill_shared.store.database import Database
from gistmill_shared.store.tables import derived, documents, sources


def document_id(job_id: str, position: int, kind: Literal["text", "read"]) -> str:
    """After the source that it was first made for, which it may outlive.

    A source has both kinds in turn when what was read from its text is not that text.
    """
    return f"{job_id}.{position}.{kind}"


def delete_unused(connection: Connection, ids: Collection[str]) -> int:
    """Returns the bytes freed. The caller holds the account's row, so no new job can use them."""
    unused = ~exists().where(sources.c.document_id == documents.c.id)
    freed, rest = 0, sorted(ids)
    # A statement takes a limited number of values.
    for start in range(0, len(rest), 10_000):
        removing = delete(documents).where(documents.c.id.in_(rest[start : start + 10_000]), unused)
        freed += sum(connection.scalars(removing.returning(documents.c.size)))
    return freed


def add_derived(connection: Connection, document: str, name: str, data: bytes) -> int:
    """Replaces what had the same name. Returns how many bytes the document grew by."""
    same = (derived.c.document_id == document) & (derived.c.name == name)
    replaced = connection.scalar(delete(derived).where(same).returning(func.length(derived.c.data)))
    connection.execute(insert(derived).values(document_id=document, name=name, data=data))
    grown = len(data) - int(replaced or 0)
    connection.execute(
        update(documents).filter_by(id=document).values(size=documents.c.size + grown)
    )
    return grown


def get_derived(database: Database, job_id: str, position: int, name: str) -> bytes | None:
    found = (
        select(derived.c.data)
        .join(sources, sources.c.document_id == derived.c.document_id)
        .where(sources.c.job_id == job_id, sources.c.position == position, derived.c.name == name)
    )
    with database.read() as connection:
        data: bytes | None = connection.scalar(found)
    return data
