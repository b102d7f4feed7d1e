"""What one account's heaviest requests cost the store and the other accounts.

python -m benchmarks.strain DATA_DIR
"""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.measuring import cost
from benchmarks.targets import Target, target_of
from dev.arguments import data_folder
from dev.stack import MODES, Stack
from dev.tables import print_table
from gistmill import Client

_BODY_BYTES = 59_000_000
_BODIES: dict[str, Callable[[], object]] = {
    "numbers": lambda: {"text": "The dam opened.", "metadata": [0] * (_BODY_BYTES // 3)},
    "lists": lambda: {"text": "The dam opened.", "metadata": [[]] * (_BODY_BYTES // 4)},
    "text": lambda: {"text": "The dam opened. " * (_BODY_BYTES // 16), "sentences": 0},
}


def _stored_mb(stack: Stack) -> float:
    size = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
    if stack.mode == "cluster":
        size = "SELECT pg_database_size(current_database())"
    with stack.database.read() as connection:
        return float(connection.exec_driver_sql(size).scalar_one() / 1e6)


def _longest_wait(other: Target, work: Callable[[], object]) -> float:
    """Seconds for another account's slowest submission while `work` goes on."""
    longest = 0.0
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(work)
        while not (longest and working.done()):
            submitting = partial(other.call, "/v1/jobs", {"text": "The dam opened."})
            longest = max(longest, cost(submitting).wall_ms / 1000)
            time.sleep(0.01)
        working.result()
    return longest


def _column(stack: Stack, book: Path) -> dict[str, float]:
    other = target_of(stack)
    post = partial(stack.http.post, headers={"Content-Type": "application/json"})
    column = {}
    for name, body in _BODIES.items():
        sending = partial(post, "/v1/jobs", content=json.dumps(body()).encode())
        column[f"Longest wait behind 59 MB of {name}, s"] = _longest_wait(other, sending)
    with Client(stack.url, stack.key) as client:
        reuse = {"job": client.wait(client.submit(book)).id}
        before = _stored_mb(stack)
        for job in post("/v1/jobs/batch", json={"jobs": [reuse] * 200}).json()["jobs"]:
            assert client.wait(job["id"]).status == "succeeded"
    column["Stored by 200 reuses of 872 pages, MB"] = _stored_mb(stack) - before
    batch = partial(post, "/v1/jobs/batch", json={"jobs": [reuse] * 1000})
    column["Longest wait behind a batch of 1,000 reuses, s"] = _longest_wait(other, batch)
    return column


def main(data: Path) -> None:
    columns = []
    for mode in MODES:
        with Stack(mode) as stack:
            columns.append(_column(stack, data / "documents/office/handbook_872p.docx"))
    print_table(["", *MODES], [[name, *(own[name] for own in columns)] for name in columns[0]])


if __name__ == "__main__":
    main(data_folder())
