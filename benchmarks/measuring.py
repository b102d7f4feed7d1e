"""Timing work, and its peak memory. Memory is read from Linux's /proc."""

import multiprocessing
import os
import re
import resource
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

_SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Cost(Generic[T]):
    wall_ms: float
    cpu_ms: float
    value: T


class Run(NamedTuple):
    wall_ms: float
    peak_mb: float


@dataclass
class Peak:
    mb: float = 0


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def cost(work: Callable[[], T]) -> Cost[T]:
    """CPU time counts every thread, and child processes that have ended."""
    cpu, wall = _cpu_seconds(), time.perf_counter()
    value = work()
    return Cost(1000 * (time.perf_counter() - wall), 1000 * (_cpu_seconds() - cpu), value)


def median_cpu_ms(work: Callable[[], object]) -> float:
    return median(cost(work).cpu_ms for _ in range(3))


def new_process() -> ProcessPoolExecutor:
    """One that has loaded nothing of this one's but its main module, unless that is a package's."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def in_new_process(work: Callable[[], T]) -> T:
    with new_process() as process:
        return process.submit(work).result()


def peak_mb(pid: int | None = None) -> float:
    """The kernel's high-water mark of resident memory. Zero for a process that has ended."""
    with suppress(FileNotFoundError, ProcessLookupError):
        status = Path(f"/proc/{pid or os.getpid()}/status").read_text()
        if mark := re.search(r"VmHWM:\s*(\d+)", status):
            return _megabytes(int(mark[1]))
    return 0


def _megabytes(kibibytes: int) -> float:
    return kibibytes * 1024 / 1e6


def _families(pids: Sequence[int]) -> set[int]:
    """psutil finds children by reading every process there is, which would slow what is timed."""
    found = set(pids)
    for pid in pids:
        with suppress(FileNotFoundError, ProcessLookupError):
            for thread in Path(f"/proc/{pid}/task").iterdir():
                with suppress(FileNotFoundError, ProcessLookupError):
                    found |= _families(list(map(int, (thread / "children").read_text().split())))
    return found


@contextmanager
def watching_memory(*pids: int) -> Iterator[Peak]:
    """The summed peaks of these processes and their descendants, from now until the block ends.

    Samples are needed only for programs that end before it does, such as ffmpeg.
    """
    peak, ended, known = Peak(), threading.Event(), _families(pids)
    for pid in known:
        with suppress(FileNotFoundError, ProcessLookupError):
            Path(f"/proc/{pid}/clear_refs").write_text("5")

    def sample() -> None:
        nonlocal known
        earlier, known = known, _families(pids)
        # A child is a copy of its parent for a moment, so it counts once it is seen twice.
        peak.mb = max(peak.mb, sum(map(peak_mb, known & earlier)))

    def watch() -> None:
        while not ended.wait(_SAMPLE_SECONDS):
            sample()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peak
    finally:
        ended.set()
        watcher.join()
    sample()


def run_command(command: Sequence[str], variables: Mapping[str, str]) -> Run:
    """Call it in a small process: the peak reported for a command is never below its parent's."""
    started = time.perf_counter()
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, **variables}) as it,
        watching_memory(it.pid) as peak,
    ):
        _, status, usage = os.wait4(it.pid, 0)
        wall_ms = 1000 * (time.perf_counter() - started)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Run(wall_ms, max(peak.mb, _megabytes(usage.ru_maxrss)))
