"""The source of a released commit, taken from this repository's history, to run beside today's."""

import os
import subprocess
import tomllib
from pathlib import Path

RELEASED = "219e1d9"


def unpack(commit: str, folder: Path) -> dict[str, str]:
    """Return the environment under which a subprocess of this Python runs that commit's code."""
    folder.mkdir(parents=True, exist_ok=True)
    archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[1])
    subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
    project = tomllib.loads((folder / "pyproject.toml").read_text())
    packages = project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]
    roots = sorted({str((folder / package).parent.absolute()) for package in packages})
    return os.environ | {"PYTHONPATH": os.pathsep.join(roots)}
