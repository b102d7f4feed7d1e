"""What a running job shows of itself: its stage, its progress and its sentences so far."""

import json
import time

from gistmill_shared.store.counters import tally
from gistmill_shared.store.leases import Lease, Standing
from gistmill_worker.messages import Progress, Show
from gistmill_worker.stages import Stages


class Report:
    def __init__(self, lease: Lease) -> None:
        self.stages = Stages(lease.job.progress)
        self._database = lease.database
        self._partial: str | None = lease.job.partial
        # A job that is run again shows its first sentences again, and must not seem to shrink.
        self._shown_before = len(json.loads(self._partial)) if self._partial else 0

    @property
    def standing(self) -> Standing:
        return Standing(self.stages.current or "reading", self.stages.progress, self._partial)

    def hear(self, message: Progress | Show) -> None:
        if isinstance(message, Progress):
            self.stages.report(message.stage, message.fraction, message.at)
        elif len(message.sentences) >= self._shown_before:
            self._partial = json.dumps(message.sentences) if message.sentences else None

    def finish(self) -> None:
        for stage, seconds in self.stages.finish(time.monotonic()).items():
            tally(self._database).time_stage(stage, seconds)
