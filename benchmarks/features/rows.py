"""Measuring one case through every interface, for Gistmill and for its peer."""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from statistics import median

from benchmarks.features import calls
from benchmarks.features.cases import Case
from benchmarks.features.inputs import Inputs
from benchmarks.features.interfaces import Baseline, Calls, Commands, Service, Warm, Work
from benchmarks.features.recipes import SUMMARIZERS, WITH_MODELS, follow
from benchmarks.measuring import Run, cost
from benchmarks.targets import baseline, target_of
from dev.stack import ENGINE, GISTMILL, MODES, Stack
from gistmill import Client

_FOLLOW = [sys.executable, "-m", "benchmarks.features.recipes"]
# summa's time grows with the square of the text. Here it is already ten times sumy's.
_MOST_WORDS_FOR_SUMMA = 10_000


@dataclass(frozen=True)
class Row:
    case: Case
    peer: str
    # As a call, as a command, and over HTTP in each mode.
    ours: list[Run]
    theirs: list[Run]

    @property
    def ratios(self) -> list[float]:
        return [
            peer.wall_ms / own.wall_ms for own, peer in zip(self.ours, self.theirs, strict=True)
        ]


class Bench(ExitStack):
    """One client needs one slot, and with only one, the slot that is timed is the one warmed up."""

    def __init__(self, folder: Path, models: dict[str, Path], most_calls: int | None) -> None:
        super().__init__()
        self._folder, self._models, self._most_calls = folder, models, most_calls
        self._peers: dict[tuple[str, Inputs], list[Run]] = {}
        self._choose = cache(self._fastest_summarizers)
        self._commands = self.enter_context(closing(Commands()))
        self._call, self._peers_call = (self.enter_context(closing(Calls())) for _ in range(2))
        self._services: list[tuple[Service, Client]] = []

    def start(self) -> None:
        for mode in MODES:
            settings = {**self._models, "idle_engine_seconds": 3600}
            stack = self.enter_context(Stack(mode, quick_workers=1, **settings))
            service = Service(target_of(stack), partial(stack.members, ENGINE))
            client = self.enter_context(Client(stack.url, service.target.key))
            self._services.append((service, client))
        self._baseline = Baseline(self.enter_context(baseline("--concurrency=1")))
        self._start_ms = self._summarizers_starts()

    def row(self, case: Case) -> Row:
        inputs, request, reel = case.inputs(), case.request, self._folder / "reel.mp4"
        timed = inputs.timed[: self._most_calls]
        variables = self._variables(case)
        warm, cold = ("", "") if case.recipe in WITH_MODELS else self._choose(inputs.texts)
        ours: dict[Warm, Work] = {self._call: partial(calls.in_python, request, variables)}
        for service, client in self._services:
            ours[service] = partial(calls.over_http, client, request, reel)
        theirs: dict[Warm, Work] = {}
        if (case.recipe, inputs) not in self._peers:
            theirs[self._peers_call] = partial(follow, case.recipe, warm)
            theirs[self._baseline] = partial(self._baseline.follow, case.recipe, warm)
        _together(
            [way.prepare(case.feature, work, inputs) for way, work in ours.items()]
            + [way.prepare((case.recipe, warm), work, inputs) for way, work in theirs.items()],
            # PyTorch's threads spin while they wait, and would starve the others.
            1 if case.recipe in WITH_MODELS else None,
        )
        call, *served = (way.measure(work, timed) for way, work in ours.items())
        command = [GISTMILL, "summarize", *calls.flags(request, reel)]
        runs = [call, self._commands.measure(command, timed, variables), *served]
        if theirs:
            call, http = (way.measure(work, timed) for way, work in theirs.items())
            started = self._commands.measure([*_FOLLOW, case.recipe, cold], timed, {})
            self._peers[case.recipe, inputs] = [call, started, http, http]
        summarizers = warm if warm == cold else f"{warm} (cold: {cold})"
        peer = " + ".join(filter(None, (case.recipe, summarizers)))
        return Row(case, peer, runs, self._peers[case.recipe, inputs])

    def _variables(self, case: Case) -> dict[str, str]:
        """Only where they are needed, since reading any setting lengthens a cold start."""
        if case.request.given_as == "url":
            return {"GISTMILL_ALLOW_NETWORKS": "127.0.0.0/8"}
        used = {"faster-whisper": "speaker", "Vosk": "speaker vosk", "llama.cpp,": "llm"}
        names = [f"{kind}_model" for kind in used.get(case.recipe.partition(" ")[0], "").split()]
        return {f"GISTMILL_{name.upper()}": str(self._models[name]) for name in names}

    def _summarizers_starts(self) -> dict[str, float]:
        """In turns, and the best of each, so that a busy moment does not decide every row."""
        file = self._folder / "short.txt"
        file.write_text("The dam opened. It powers two towns.")
        best = dict.fromkeys(SUMMARIZERS, float("inf"))
        for name in [*SUMMARIZERS] * 5:
            run = self._commands.measure([*_FOLLOW, "", name], [(str(file),)], {})
            best[name] = min(best[name], run.wall_ms)
        return best

    def _fastest_summarizers(self, texts: tuple[str, ...]) -> tuple[str, str]:
        """On these texts: once it is loaded, and counting its start."""
        if len(texts[0].split()) > _MOST_WORDS_FOR_SUMMA:
            return "sumy", "sumy"
        times = {}
        for name, summarize in SUMMARIZERS.items():
            summarize(texts[0][:1000])
            times[name] = median(cost(partial(summarize, text)).cpu_ms for text in texts)
        return (
            min(times, key=lambda name: times[name]),
            min(times, key=lambda name: times[name] + self._start_ms[name]),
        )


def _together(warm_ups: Sequence[Callable[[], object]], most: int | None) -> None:
    with ThreadPoolExecutor(most) as threads:
        list(threads.map(lambda warm_up: warm_up(), warm_ups))
