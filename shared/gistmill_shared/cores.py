"""How many cores there are to work on."""

import os


def available_cores() -> int:
    """Those that this process is allowed, where the system says."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
