"""The service beside a baseline: throughput, latency, waiting clients, slots, idling and turns.

python -m benchmarks.service DATA_DIR [speed] [waiters] [slots] [idle] [turns]
"""

import json
import resource
import socket
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPResponse
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

from sqlalchemy import insert, update

from benchmarks.measuring import cost
from benchmarks.targets import Target, baseline, gistmill, is_listening, target_of
from dev.arguments import run_parts
from dev.loopback import LoopbackServer, Reply
from dev.records import records
from dev.stack import GISTMILL, MODES, Stack
from dev.tables import print_table
from gistmill_shared.store.database import Now
from gistmill_shared.store.tables import documents, jobs, sources

ROUNDS = 3
JOBS = 400
CLIENTS = 8
WAITERS = 1000
IDLE_SECONDS = 20
_SERVERS = ("postgres", "redis")
BATCHES = {
    "by batch": "/v1/jobs/batch?wait=60",
    "by batch, fetched one by one": "/v1/jobs/batch",
}


def _articles(data: Path) -> list[str]:
    """Each service sees each article once. They are mixed, since the sets differ in length."""
    names = ("news.test", "news.train", "news_titled.train")
    texts = [row["text"] for name in names for row in records(data / f"summaries/{name}.jsonl.gz")]
    return Random(0).sample(texts, len(texts))


def _latency_ms(work: Callable[[str], object], texts: list[str]) -> float:
    times = []
    for text in texts:
        times.append(cost(partial(work, text)).wall_ms)
        time.sleep(0.03)
    return median(times)


def _load(target: Target, texts: list[str], batch_path: str | None = None) -> tuple[float, float]:
    """Jobs a second, and the service's CPU ms for each. Every result is fetched."""
    bodies = [{"text": text} for text in texts]
    started, cpu = time.perf_counter(), target.cpu_seconds()
    if batch_path:
        made = target.call(batch_path, {"jobs": bodies})["jobs"]
    else:
        with ThreadPoolExecutor(CLIENTS) as clients:
            made = list(clients.map(partial(target.call, "/v1/jobs"), bodies))
    # The last one first, so that the others need one request each.
    for job in reversed(made):
        target.finish(job)
    seconds = time.perf_counter() - started
    return len(texts) / seconds, 1000 * (target.cpu_seconds() - cpu) / len(texts)


def speed(data: Path) -> None:
    texts = iter(_articles(data))
    latencies: dict[str, list[float]] = defaultdict(list)
    loads: dict[str, list[tuple[float, float]]] = defaultdict(list)
    with ExitStack() as stack:
        targets = {"baseline": stack.enter_context(baseline())}
        targets |= {mode: stack.enter_context(gistmill(mode)) for mode in MODES}
        warm = list(islice(texts, 50))
        for target in targets.values():
            _load(target, warm)
        # In turns, so that each service meets the same spells of a faster or a slower machine.
        for _ in range(ROUNDS):
            few, single = list(islice(texts, 60)), list(islice(texts, JOBS))
            batches = {way: list(islice(texts, JOBS)) for way in BATCHES}
            for name, target in targets.items():
                latencies[name].append(_latency_ms(target.summarize, few))
                loads[name].append(_load(target, single))
                if name != "baseline":
                    for way, path in BATCHES.items():
                        loads[f"{name}, {way}"].append(_load(target, batches[way], path))
    medians = {name: list(map(median, zip(*runs, strict=True))) for name, runs in loads.items()}
    usual_rate, usual_cpu = medians["baseline"]
    rows = [
        [
            name,
            median(latencies[name]) if name in targets else None,
            rate,
            rate / usual_rate,
            cpu,
            usual_cpu / cpu,
        ]
        for name, (rate, cpu) in medians.items()
    ]
    header = ["Service", "POST to result, median ms", "Jobs a second", "× baseline"]
    print_table([*header, "CPU ms a job", "× baseline"], rows)


def waiters(data: Path) -> None:
    texts = _articles(data)
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
    rows = []
    for mode in MODES:
        with Stack(mode) as stack, ExitStack() as sockets:
            target = target_of(stack)
            _load(target, texts[:50])
            alone = _latency_ms(target.summarize, texts[50:150])
            held = _held_jobs(stack)
            connections = []
            for job_id in held:
                connection = socket.create_connection(("127.0.0.1", stack.port), timeout=90)
                connections.append(sockets.enter_context(connection))
                request = f"GET /v1/jobs/{job_id}?wait=60 HTTP/1.1\r\nHost: bench\r\n"
                connection.sendall(f"{request}Authorization: Bearer {target.key}\r\n\r\n".encode())
            time.sleep(3)
            crowded = _latency_ms(target.summarize, texts[150:250])
            with stack.database.write() as database:
                database.execute(update(jobs).filter_by(queue="held").values(queue="quick"))
            rows.append([mode, alone, crowded, sum(map(_missed_its_result, connections))])
    header = ["Mode", "POST to result, median ms", f"With {WAITERS:,} waiting", "Errors"]
    print_table(header, rows)


def _held_jobs(stack: Stack) -> list[str]:
    """Jobs that stay queued, on a queue that no worker reads."""
    ids = [f"job_{number:030x}" for number in range(WAITERS)]
    job = {"account": "bench", "name": "held", "options": "{}", "metadata": "{}"}
    source = {"position": 0, "name": "text", "size": 0}
    text = {"text": "The dam opened on Monday.", "size": 25}
    with stack.database.write() as database:
        queued = insert(jobs).values(status="queued", queue="held", run_at=Now(), created_at=Now())
        database.execute(queued, [job | {"id": job_id} for job_id in ids])
        database.execute(insert(documents), [text | {"id": job_id} for job_id in ids])
        database.execute(insert(sources), [source | {"job_id": j, "document_id": j} for j in ids])
    return ids


def _missed_its_result(connection: socket.socket) -> bool:
    with HTTPResponse(connection) as response:
        response.begin()
        return bool(json.load(response).get("status") != "succeeded")


def slots(data: Path) -> None:
    texts = _articles(data)
    books = ["\n\n".join(texts[start : start + 50]) for start in range(0, 960, 6)]
    rows = []
    for mode in MODES:
        rates = []
        for count in (1, 2):
            with gistmill(mode, quick_workers=count) as target:
                _load(target, books[:10], BATCHES["by batch"])
                bodies = [{"text": text} for text in books[10:]]
                made = target.call("/v1/jobs/batch", {"jobs": bodies})["jobs"]
                rates.append(len(made) * 1000 / cost(partial(_finish_last, target, made)).wall_ms)
        rows.append([mode, *rates, rates[1] / rates[0]])
    print_table(["Mode", "Long documents a second, one slot", "Two slots", "Ratio"], rows)


def _finish_last(target: Target, made: list[dict[str, object]]) -> None:
    for job in made[-4:]:
        target.finish(job)


def idle(data: Path) -> None:
    text = _articles(data)[0]
    # Not entered, since that would start it before the clock does.
    with closing(Stack("embedded")) as stack:
        started = time.perf_counter()
        server = stack.launch("api", [GISTMILL, "serve", "--port", str(stack.port)])
        server.wait_for(lambda: is_listening(stack.port))
        target = Target(stack.port, stack.key, stack.processes)
        target.summarize(text)
        first = time.perf_counter() - started
        time.sleep(3)
        cpu = target.cpu_seconds()
        time.sleep(IDLE_SECONDS)
        share = 100 * (target.cpu_seconds() - cpu) / IDLE_SECONDS
        memory = sum(member.memory_info().rss for member in target.members()) / 1e6
    header = ["`serve` to first summary, s", "Idle CPU, % of a core", "Idle memory, summed RSS, MB"]
    with gistmill("cluster") as target:
        target.summarize(text)
        time.sleep(3)
        own = [process for name, process in target.processes.items() if name not in _SERVERS]
        cluster = sum(member.memory_info().rss for one in own for member in one.family()) / 1e6
    print_table([*header, "A cluster's, MB"], [[first, share, memory, cluster]])


def turns(data: Path) -> None:
    """Seconds for 20 short texts, one after another, behind another account's backlog."""
    texts, rows = iter(_articles(data)), []
    book = "\n\n".join(_articles(data)[:1500])

    def slow_page(_: object) -> Reply:
        time.sleep(4)
        return Reply(b"The dam opened on Monday.")

    for mode in MODES:
        with Stack(mode) as stack, LoopbackServer() as web:
            target = target_of(stack)
            _load(target, list(islice(texts, 20)))
            link = {"url": web.serve("/", slow_page)}
            row: list[object] = [mode]
            for backlog in ([], [[link] * 100], [[{"text": book}] * 5] * 6):
                for bodies in backlog:
                    stack.http.post("/v1/jobs/batch", json={"jobs": bodies}).raise_for_status()
                started = time.perf_counter()
                for text in islice(texts, 20):
                    target.summarize(text)
                row.append(time.perf_counter() - started)
            rows.append(row)
    print_table(["Mode", "Alone, s", "Behind 100 slow links", "Behind 30 books"], rows)


if __name__ == "__main__":
    run_parts(speed, waiters, slots, idle, turns)
