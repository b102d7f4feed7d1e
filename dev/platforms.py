"""Checking that the pinned packages can be installed wherever the README promises, uncompiled."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from dev.install import PYTHONS, ROOT, VENV

PLATFORMS = ("aarch64-apple-darwin", "x86_64-manylinux_2_34", "aarch64-manylinux_2_34")
_MACOS = "14.0"
# Published only as source, but all in Python.
_PLAIN_PYTHON = ("srt", "rouge-score")


def _complaint(platform: str, python: str) -> str:
    command: list[str | Path] = [
        VENV / "bin/uv",
        "pip",
        "compile",
        "pyproject.toml",
        "--quiet",
        "--all-extras",
    ]
    command += ["--constraints=constraints.txt", "--only-binary=:all:"]
    command += [f"--python-platform={platform}", f"--python-version={python}"]
    command += [f"--no-binary={name}" for name in _PLAIN_PYTHON]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": _MACOS}
    run = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    return f"Python {python} on {platform}:\n{run.stderr}" if run.returncode else ""


if __name__ == "__main__":
    with ThreadPoolExecutor(3) as pool:
        complaints = list(pool.map(lambda pair: _complaint(*pair), product(PLATFORMS, PYTHONS)))
    if any(complaints):
        sys.exit("\n".join(filter(None, complaints)))
    print(f"The pins resolve for all {len(complaints)} pairs of a platform and a Python.")
