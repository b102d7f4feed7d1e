"""Every feature through every interface, beside its peer, with the worst ratio first.

python -m benchmarks.features DATA_DIR [PATTERN]

A Python call is set against the peer's call, the command against the peer in a new process, and
HTTP against the peer behind the baseline service. A ratio over 1 means that Gistmill is faster.
"""

import os
import re
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.cases import Case, cases
from benchmarks.measuring import cost, print_table
from benchmarks.recipes import RECIPES
from benchmarks.targets import Target, baseline, gistmill
from dev.install import ROOT
from dev.stack import GISTMILL
from gistmill import Client
from gistmill.client import result_of
from gistmill.inputs import gather
from gistmill.local import run
from gistmill_engine.context import Context
from gistmill_engine.speech.whisper_model import whisper_folder
from gistmill_shared.exports import export
from gistmill_shared.schemas.options import Options
from gistmill_shared.settings import Settings

# A child starts with its parent's peak memory, so a small process starts the one to be measured.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _warm_ms(work: Callable[[Path], object], files: tuple[Path, ...]) -> float:
    work(files[0])
    return median(cost(partial(work, file)).wall_ms for file in files[1:])


def _cold(*command: object) -> tuple[float, float]:
    """Milliseconds, and peak megabytes. A quick command gets three runs, and shows the median."""
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    runs: list[list[float]] = []
    while not runs or (len(runs) < 3 and runs[0][0] < 2):
        runs.append([float(value) for value in subprocess.check_output(launch, cwd=ROOT).split()])
    seconds, peak = sorted(runs)[len(runs) // 2]
    return 1000 * seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def _python(case: Case, file: Path) -> None:
    inputs = gather(file.read_text() if case.as_text else file, None, None)
    with run(inputs, Options(**case.options)) as outcome:
        if case.export:
            export(case.export, outcome.result, lambda: outcome.documents[0])


def _http(client: Client, case: Case, file: Path) -> None:
    job = client.wait(
        client.submit(file.read_text() if case.as_text else file, wait=60, **case.options)
    )
    result_of(job)
    if case.export:
        client.export(job, case.export)


def _command(case: Case, folder: Path) -> tuple[float, float]:
    flags = ["--format", case.export] if case.export else []
    for name, value in case.options.items():
        flags += [f"--{name}", *([] if value is True else value if name == "include" else [value])]
    if "reel" in flags:
        flags += ["--output", str(folder / "reel.m4a")]
    return _cold(GISTMILL, "summarize", case.files[-1], *flags)


@cache
def _peer(usual: Target, recipe: str, files: tuple[Path, ...]) -> tuple[float, float, float]:
    """Milliseconds as a call, in a new process, and over HTTP."""

    def over_http(file: Path) -> None:
        usual.finish(usual.call("/v1/jobs", {"text": str(file), "recipe": recipe}))

    cold, _ = _cold(sys.executable, "-m", "benchmarks.recipes", recipe, files[-1])
    return _warm_ms(RECIPES[recipe], files), cold, _warm_ms(over_http, files)


def _row(case: Case, usual: Target, clients: list[Client], folder: Path) -> list[object]:
    command, peak = _command(case, folder)
    ours = [_warm_ms(partial(_python, case), case.files), command]
    ours += [_warm_ms(partial(_http, client, case), case.files) for client in clients]
    cells = [f"{ms:,.0f}" if ms >= 10 else f"{ms:.1f}" for ms in ours]
    worst = None
    if case.peer:
        call, cold, http = _peer(usual, case.peer, case.files)
        ratios = [theirs / ms for theirs, ms in zip((call, cold, http, http), ours, strict=True)]
        cells = [f"{cell} ({ratio:.1f}×)" for cell, ratio in zip(cells, ratios, strict=True)]
        worst = min(ratios)
    return [worst, case.feature, case.size, case.peer, *cells, peak]


def main(data: str, pattern: str = "") -> None:
    with TemporaryDirectory(prefix="gistmill-features-") as name:
        folder = Path(name)
        os.environ["PEER_WHISPER_FOLDER"] = str(whisper_folder("base", Context(Settings(), folder)))
        with baseline() as usual, gistmill("embedded") as one, gistmill("cluster") as many:
            clients = [Client(f"http://127.0.0.1:{end.port}", end.key) for end in (one, many)]
            rows = []
            for case in cases(Path(data), folder):
                if re.search(pattern, f"{case.feature} {case.size}"):
                    rows.append(_row(case, usual, clients, folder))
                    print(*rows[-1], file=sys.stderr)
    rows.sort(key=lambda row: row[0] if isinstance(row[0], float) else float("inf"))
    header = ["Worst ratio", "Feature", "Input", "Peer", "Python, ms", "Command, ms"]
    print_table([*header, "HTTP embedded, ms", "HTTP cluster, ms", "Command's peak MB"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
