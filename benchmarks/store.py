"""The job store when empty, and with a million finished jobs.

python -m benchmarks.store
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeVar

from sqlalchemy import text

from benchmarks.measuring import cost
from dev.servers import Postgres
from dev.tables import print_table
from gistmill_migrations import migrate
from gistmill_shared.schemas.submissions import JobOptions
from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.accounts import ensure_account
from gistmill_shared.store.database import Database
from gistmill_shared.store.jobs import get_job, list_jobs
from gistmill_shared.store.submitting import NewJob, NewSource, submit

T = TypeVar("T")

FINISHED = 1_000_000
ROUNDS = 400
_FILL = (
    f"""
    WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < :finished)
    INSERT INTO jobs (id, account, name, status, queue, transient, progress, claim, attempts,
        crashes, run_at, created_at, started_at, finished_at, options, metadata, made_bytes, result)
    SELECT 'job_00' || (10000000 + n), 'bench', 'text', 'succeeded', 'quick', false, 1, 1, 1,
        0, n, n, n, n, '{{}}', '{{}}', 0, '"{"summary " * 25}"'
    FROM counted
    """,
    "INSERT INTO documents (id, size, text) SELECT id, 200, result FROM jobs",
    """
    INSERT INTO sources (job_id, position, name, size, document_id)
    SELECT id, 0, 'text', 0, id FROM jobs
    """,
)


def _round(database: Database, settings: Settings, times: dict[str, list[float]]) -> None:
    def timed(step: str, work: Callable[[], T]) -> T:
        spent = cost(work)
        times[step].append(spent.wall_ms)
        return spent.value

    new = NewJob(JobOptions(), [NewSource("text", 4000, text="word " * 800)])
    timed("submit", lambda: submit(database, settings, "bench", [new]))
    lease = timed("claim", lambda: leases.claim(database, "quick", 30))
    assert lease
    lease.succeed("null")
    timed("poll", lambda: get_job(database, "bench", new.id))
    timed("list", lambda: list_jobs(database, "bench", None, 50, None))
    timed("list failed", lambda: list_jobs(database, "bench", "failed", 50, None))


def _compare(name: str, empty: Settings, full: Settings) -> list[list[object]]:
    with ExitStack() as stack:
        stores = [(Database(settings), settings) for settings in (empty, full)]
        for database, _ in stores:
            stack.callback(database.close)
            migrate(database)
            ensure_account(database, "bench")
        filled = stores[1][0]
        for statement in (*_FILL, *(["ANALYZE", "CHECKPOINT"] if filled.is_postgresql else [])):
            with filled.write_once() as connection:
                connection.execute(text(statement), {"finished": FINISHED})
        filled.erase_traces()
        times: list[dict[str, list[float]]] = [defaultdict(list), defaultdict(list)]
        # In turn, so that both meet the same state of the machine.
        for _ in range(ROUNDS):
            for store, taken in zip(stores, times, strict=True):
                _round(*store, taken)
    medians = {step: [median(taken[step]) for taken in times] for step in times[0]}
    return [[name, step, few, many, many / few] for step, (few, many) in medians.items()]


def main() -> None:
    with TemporaryDirectory(prefix="gistmill-store-") as name, ExitStack() as stack:
        folder = Path(name)
        folder.chmod(0o711)
        rows = _compare("SQLite", *(Settings(data_dir=folder / kind) for kind in ("empty", "full")))
        postgres = Postgres(folder / "postgres")
        stack.callback(postgres.stop)
        postgres.start()
        urls = map(postgres.database, ("empty", "full"))
        rows += _compare("PostgreSQL", *(Settings(database_url=u, broker_url="-") for u in urls))
    print_table(["Database", "Step", "Empty, median ms", "A million jobs", "Ratio"], rows)


if __name__ == "__main__":
    main()
