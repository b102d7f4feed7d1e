"""Creating the virtual environment and installing missing programs. Standard library only."""

from __future__ import annotations

import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


class Program(NamedTuple):
    name: str
    apt: str
    brew: str
    without: str


_TO_RUN = [
    Program("ffmpeg", "ffmpeg", "ffmpeg", "audio and video will not work"),
    Program("tesseract", "tesseract-ocr tesseract-ocr-hin", "tesseract", "scans will not be read"),
]
_FOR_CLUSTER = [
    Program("initdb", "postgresql", "postgresql@17", "there is no cluster mode"),
    Program("redis-server", "redis-server", "redis", "there is no cluster mode"),
]
_FOR_TESTS = [
    Program("espeak-ng", "espeak-ng", "espeak-ng", "tests cannot make speech"),
    Program("chromium", "chromium fonts-noto-core", "chromium", "the page cannot be tested"),
]
# For each goal: the programs it cannot do without, and those it can.
GOALS = {
    "run": ([], _TO_RUN),
    "cluster": (_FOR_CLUSTER, _TO_RUN),
    "test": (_TO_RUN + _FOR_CLUSTER + _FOR_TESTS, []),
}


def find_program(name: str) -> str | None:
    """Also looks where Debian and Homebrew keep PostgreSQL, which is off the PATH."""
    patterns = (
        "usr/lib/postgresql/*/bin",
        "opt/homebrew/opt/postgresql*/bin",
        "usr/local/opt/postgresql*/bin",
    )
    extra = [str(folder) for pattern in patterns for folder in sorted(Path("/").glob(pattern))]
    return shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), *extra]))


def _say(message: str) -> None:
    print(f"gistmill: {message}", file=sys.stderr, flush=True)


def _install_packages(apt: str, brew: str) -> None:
    if shutil.which("brew") and brew and not shutil.which("apt-get"):
        command, possible = f"brew install {brew}", True
    else:
        sudo = "" if os.geteuid() == 0 else "sudo "
        command = (
            f"{sudo}apt-get update -qq; {sudo}env DEBIAN_FRONTEND=noninteractive "
            f"apt-get install -y -qq --no-install-recommends {apt}"
        )
        possible = bool(shutil.which("apt-get") and (not sudo or shutil.which("sudo")))
    if possible:
        _say(f"installing missing programs with: {command}")
    if not possible or subprocess.run(command, shell=True, stdout=sys.stderr).returncode:
        _say(f"could not install them. An administrator can, with: {command}")


def _install_programs(required: list[Program], wanted: list[Program]) -> None:
    missing = [program for program in required + wanted if not find_program(program.name)]
    if missing:
        _install_packages(
            " ".join(program.apt for program in missing),
            " ".join(program.brew for program in missing),
        )
    missing = [program for program in missing if not find_program(program.name)]
    for program in missing:
        _say(f"without {program.name}, {program.without}.")
    if set(missing) & set(required):
        sys.exit(1)


def _install_python_packages(groups: list[str]) -> None:
    inputs = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    fingerprint = hashlib.sha256(inputs + bytes(ROOT)).hexdigest()
    stamps = [VENV / f".installed-{part}" for part in ("gistmill", *groups)]
    if all(stamp.exists() and stamp.read_text() == fingerprint for stamp in stamps):
        return
    _say(f"installing Python packages into {VENV}")
    python = str(VENV / "bin/python")
    if not (VENV / "bin/uv").exists():
        create = [sys.executable, "-m", "venv", str(VENV)]
        if subprocess.run(create, stdout=subprocess.DEVNULL).returncode:
            _install_packages(f"python3.{sys.version_info.minor}-venv", "")
            subprocess.run(create, check=True)
        pip = [python, "-m", "pip", "--disable-pip-version-check"]
        subprocess.run([*pip, "install", "--quiet", "uv"], check=True)
    install = shlex.split(
        "pip install --quiet --compile-bytecode --constraints constraints.txt "
        "--requirements pyproject.toml --all-extras --editable ."
    )
    install += [f"--group={group}" for group in groups]
    subprocess.run([VENV / "bin/uv", *install, "--python", python], cwd=ROOT, check=True)
    for stamp in stamps:
        stamp.write_text(fingerprint)


def _compile_sources() -> None:
    """An editable install leaves this to each start, which may not be allowed to keep it."""
    folders = ("api", "cli", "migrations", "shared", "worker")
    subprocess.run([VENV / "bin/python", "-m", "compileall", "-qq", *folders], cwd=ROOT)


def main(goal: str, *groups: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Gistmill needs Python 3.11 or later. Try: make PYTHON=python3.11")
    _install_programs(*GOALS[goal])
    _install_python_packages([*groups, "dev"] if goal == "test" else list(groups))
    _compile_sources()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as error:
        command = shlex.join(map(str, error.cmd))
        sys.exit(f"gistmill: set-up stopped, for the reason above, at: {command}")
