"""How many cores there are to work on."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path


def available_cores() -> int:
    """Those that this process is allowed, within its container's share of processor time."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([cores or 1, *cpu_quotas(Path("/"))])


@cache
def cpu_quotas(root: Path) -> list[int]:
    """In cores, for each control group around this process that has one."""
    quotas = []
    for group in _groups(root):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            # No limit is written "max" in version 2, and -1 in version 1.
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((group / n).read_text() for n in names).split())
                if quota > 0:
                    quotas.append(math.ceil(quota / period))
    return quotas


def _groups(root: Path) -> Iterator[Path]:
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, own = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                # A container may see its own group as the root.
                for group in (path := Path(own.lstrip("/")), *path.parents):
                    yield root / "sys/fs/cgroup" / controllers / group
