"""A running job's stage, how far through the whole job it is, and the time each stage took."""

from collections import defaultdict

from gistmill_shared.schemas.jobs import Stage

# Nobody knows which stages are still to come, so each fills a share of what is left.
_SHARES: dict[Stage, float] = {
    "fetching": 0.1,
    "downloading_model": 0.1,
    "reading": 0.8,
    "transcribing": 0.9,
    "summarizing": 0.9,
    "cutting": 0.9,
}


class Stages:
    def __init__(self, progress: float) -> None:
        """`progress` is how far earlier runs got. It never falls."""
        self.current: Stage | None = None
        self.progress = progress
        self._before = self._reached = self._entered = 0.0
        self._seconds: defaultdict[Stage, float] = defaultdict(float)

    def report(self, stage: Stage, fraction: float, now: float) -> None:
        if stage != self.current:
            self._leave(now)
            self.current, self._before = stage, self._reached
        filled = _SHARES[stage] * (min(fraction, 1) if fraction > 0 else 0)
        self._reached = max(self._reached, self._before + (1 - self._before) * filled)
        self.progress = max(self.progress, round(min(self._reached, 0.99), 3))

    def finish(self, now: float) -> dict[Stage, float]:
        self._leave(now)
        self.current = None
        return self._seconds

    def _leave(self, now: float) -> None:
        if self.current:
            self._seconds[self.current] += now - self._entered
        self._entered = now
