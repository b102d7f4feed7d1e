"""Timing work and printing tables."""

import resource
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Cost(NamedTuple):
    wall_ms: float
    cpu_ms: float


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def cost(work: Callable[[], object]) -> Cost:
    """CPU time counts every thread, and child processes that have ended."""
    wall, cpu = time.perf_counter(), _cpu_seconds()
    work()
    return Cost(1000 * (time.perf_counter() - wall), 1000 * (_cpu_seconds() - cpu))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for docs/benchmarks.md."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
        return "" if value is None else str(value)

    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(cell, row)) + " |")
    print(flush=True)
