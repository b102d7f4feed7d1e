"""How many cores one job may use."""

import os

from gistmill_shared.schemas.engine_settings import EngineSettings


def usable_cores(settings: EngineSettings) -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return settings.threads or allowed or 1
