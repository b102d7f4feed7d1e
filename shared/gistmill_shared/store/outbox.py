"""Noting that a job's webhook is owed."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import Connection, Row

from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.tables import webhooks


def owe_webhooks(
    database: Database, connection: Connection, ended: Sequence[Row[*tuple[Any, ...]]]
) -> None:
    """Each row has a job's id, account and webhook_url. One already owed starts afresh."""
    rows = []
    for job in ended:
        url = urlsplit(job.webhook_url)
        host = url.netloc.rpartition("@")[2]
        rows.append(
            {"job_id": job.id, "account": job.account, "host": host, "endpoint": host + url.path}
        )
    owe = database.upsert(webhooks).values(run_at=Now())
    afresh = {"tries": 0, "run_at": Now(), "delay": 0}
    connection.execute(owe.on_conflict_do_update(index_elements=["job_id"], set_=afresh), rows)
