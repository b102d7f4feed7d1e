"""The job store: its queue with a million finished jobs, and its search with 100,000.

python -m benchmarks.store [queue] [search]
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import TypeVar

from sqlalchemy import text

from benchmarks import store_search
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
SEARCHED = 100_000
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


def _opened(settings: Settings) -> closing[Database]:
    database = Database(settings)
    migrate(database)
    ensure_account(database, "bench")
    return closing(database)


def _run(database: Database, statements: Sequence[str], finished: int = 0) -> None:
    for statement in statements:
        with database.write_once() as connection:
            connection.execute(text(statement), {"finished": finished})


def _settle(database: Database) -> None:
    """As the database would be some minutes later."""
    _run(database, ["VACUUM ANALYZE", "CHECKPOINT"] if database.is_postgresql else [])
    database.erase_traces()


def _compare(settings_for: Callable[[str], Settings]) -> list[list[object]]:
    with _opened(settings_for("empty")) as empty, _opened(settings_for("full")) as full:
        _run(full, _FILL, FINISHED)
        _settle(full)
        times: list[dict[str, list[float]]] = [defaultdict(list), defaultdict(list)]
        # In turn, so that both meet the same state of the machine.
        for _ in range(ROUNDS):
            for database, taken in zip((empty, full), times, strict=True):
                _round(database, database.settings, taken)
    medians = {step: [median(taken[step]) for taken in times] for step in times[0]}
    return [[step, few, many, many / few] for step, (few, many) in medians.items()]


def _search(settings_for: Callable[[str], Settings]) -> list[list[object]]:
    with _opened(settings_for("searched")) as database:
        _run(database, _FILL[:1], SEARCHED)
        store_search.index(database, SEARCHED)
        _settle(database)
        times = store_search.search_times(database, SEARCHED)
        indexing: list[object] = [
            "(indexing a job)",
            None,
            store_search.indexing_ms(database),
            None,
        ]
        return [*([name, *own] for name, own in times.items()), indexing]


PARTS = {
    "queue": (_compare, ["Step", "Empty, median ms", "A million jobs", "Ratio"]),
    "search": (_search, ["Words", "Jobs that have them", "Median ms", "Longest"]),
}


def main(parts: Sequence[str] = ()) -> None:
    with TemporaryDirectory(prefix="gistmill-store-") as name, ExitStack() as stack:
        folder = Path(name)
        folder.chmod(0o711)
        postgres = Postgres(folder / "postgres")
        stack.callback(postgres.stop)
        postgres.start()
        kinds: dict[str, Callable[[str], Settings]] = {
            "SQLite": lambda own: Settings(data_dir=folder / own),
            "PostgreSQL": lambda own: Settings(database_url=postgres.database(own), broker_url="-"),
        }
        for measure, header in (PARTS[part] for part in parts or PARTS):
            rows = [[kind, *row] for kind, its in kinds.items() for row in measure(its)]
            print_table(["Database", *header], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
