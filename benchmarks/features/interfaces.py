"""The ways to run a piece of work, each giving its time and its peak memory."""

import os
import signal
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from statistics import median

import psutil

from benchmarks.features.inputs import Inputs, Sources
from benchmarks.measuring import Run, cost, new_process, run_command, watching_memory
from benchmarks.targets import Target
from dev.processes import frozen, is_gone, send_signal, wait_until

Work = Callable[[Sources], object]

# No further call is begun once those before it have taken this long.
_ENOUGH_MS = 800
# Polling every 5 ms through a long job would take a core from the peer.
_LATENESS = 0.03


def _repeat(run: Callable[[Sources], Run], inputs: Iterable[Sources]) -> Run:
    """The median time and the highest peak."""
    runs: list[Run] = []
    for sources in inputs:
        runs.append(run(sources))
        if sum(each.wall_ms for each in runs) > _ENOUGH_MS:
            break
    return Run(median(each.wall_ms for each in runs), max(each.peak_mb for each in runs))


class Commands:
    def __init__(self) -> None:
        self._launcher = new_process()

    def measure(
        self, command: Sequence[str], inputs: Sequence[Sources], variables: Mapping[str, str]
    ) -> Run:
        def run(sources: Sources) -> Run:
            return self._launcher.submit(run_command, [*command, *sources], variables).result()

        return _repeat(run, inputs)

    def close(self) -> None:
        self._launcher.shutdown()


class Warm(ABC):
    """Whatever does the work stays running, and is renewed when it is to do another kind."""

    _loaded: Hashable = None

    def prepare(self, kind: Hashable, work: Work, inputs: Inputs) -> Callable[[], object]:
        """Renew it if need be, and return its warm-up, which may run beside others'."""
        if self._loaded == (kind, inputs.warm_up):
            return lambda: None
        self._loaded = kind, inputs.warm_up
        self._renew()
        return partial(self._wall_ms, partial(work, inputs.warm_up))

    def measure(self, work: Work, inputs: Sequence[Sources]) -> Run:
        with watching_memory(*self._pids()) as peak:
            timed = _repeat(lambda sources: Run(self._wall_ms(partial(work, sources)), 0), inputs)
        return Run(timed.wall_ms, peak.mb)

    @abstractmethod
    def _renew(self) -> None: ...

    @abstractmethod
    def _pids(self) -> list[int]: ...

    def _wall_ms(self, work: Callable[[], object]) -> float:
        return cost(work).wall_ms


class Calls(Warm):
    """A Python process that does nothing else."""

    def __init__(self) -> None:
        self._process = new_process()

    def close(self) -> None:
        self._process.shutdown()

    def _renew(self) -> None:
        # Waited for, so that its exit is over before anything is timed.
        self.close()
        self._process = new_process()

    def _pids(self) -> list[int]:
        return [self._process.submit(os.getpid).result()]

    def _wall_ms(self, work: Callable[[], object]) -> float:
        return self._process.submit(cost, work).result().wall_ms


class Service(Warm):
    """`engines` are the processes that keep models loaded. It replaces any that is killed."""

    def __init__(self, target: Target, engines: Callable[[], list[psutil.Process]]) -> None:
        self.target = target
        self._engines = engines

    def _renew(self) -> None:
        engines = self._engines()
        parents = [parent for engine in engines if (parent := engine.parent())]
        # Celery looks at once, and if its child is not quite dead yet, only five seconds later.
        with frozen(parents):
            send_signal(engines, signal.SIGKILL)
            wait_until(lambda: all(map(is_gone, engines)))

    def _pids(self) -> list[int]:
        processes = self.target.processes
        return [processes[name].pid for name in processes if name not in ("postgres", "redis")]


class Baseline(Service):
    def __init__(self, target: Target) -> None:
        super().__init__(target, lambda: target.processes["worker"].family()[1:])

    def follow(self, recipe: str, summarizer: str, sources: Sources) -> None:
        job = self.target.call("/v1/jobs", {"recipe": (recipe, summarizer, sources)})
        self.target.finish(job, _LATENESS)

    def _renew(self) -> None:
        super()._renew()
        # A task that comes before the new child does is handed to the dead one.
        wait_until(lambda: not all(map(is_gone, self._engines())))
