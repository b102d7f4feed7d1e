"""Making up for a clock that was set back, which would strand work until it caught up."""

import logging

from sqlalchemy import func, select, true, update

from gistmill_shared.store.counters import tally
from gistmill_shared.store.database import Database, Now
from gistmill_shared.store.file_removal import KEEP_SECONDS
from gistmill_shared.store.queues import QUEUED, RUNNING
from gistmill_shared.store.tables import installation, jobs, webhooks

log = logging.getLogger(__name__)

_SLACK_SECONDS = 2


def correct_for_clock(database: Database) -> None:
    """Each deadline is a moment plus a known wait. If that moment is yet to come, move it back."""
    for kind, rows, key, deadline, wait in (
        ("queued", QUEUED, jobs.c.id, jobs.c.run_at, jobs.c.delay),
        ("running", RUNNING, jobs.c.id, jobs.c.lease_until, database.settings.lease_seconds),
        ("webhook", webhooks.c.run_at > 0, webhooks.c.job_id, webhooks.c.run_at, webhooks.c.delay),
        ("backup", true(), installation.c.mark, installation.c.keep_files_until, KEEP_SECONDS),
    ):
        # The second condition is implied by the third, but an index can settle it.
        stranded = (rows, deadline > Now(), deadline - wait > Now() + _SLACK_SECONDS)
        with database.read() as connection:
            seconds = connection.scalar(select(func.max(deadline - wait) - Now()).where(*stranded))
        if seconds is None:
            continue
        # All by the same amount, so that they keep their order.
        chosen = select(key).where(*stranded).with_for_update(skip_locked=True).correlate(None)
        move = update(key.table).where(key.in_(chosen)).values({deadline: deadline - seconds})
        with database.write_once() as connection:
            moved = connection.execute(move).rowcount
        tally(database).count("clock_corrections", kind, moved)
        details = {"seconds": round(seconds), "kind": kind, "count": moved}
        log.warning("The database's clock was set back; deadlines were moved", extra=details)
