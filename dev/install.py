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
# Those that the README promises, and that `make platforms` checks.
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
_SERVICE_FILES = ("/etc/init.d/{}", "/etc/systemd/system/{}.service")


class Program(NamedTuple):
    name: str
    apt: str
    brew: str
    without: str
    # The system service that Debian's package starts, and Gistmill has no use for.
    service: str | None = None
    # For what is no executable: a shell command that succeeds once it is installed.
    check: str | None = None


_TO_RUN = [
    Program("ffmpeg", "ffmpeg", "ffmpeg", "audio and video will not work"),
    Program("tesseract", "tesseract-ocr tesseract-ocr-hin", "tesseract", "scans will not be read"),
]
_FOR_CLUSTER = [
    Program("initdb", "postgresql", "postgresql@17", "there is no cluster mode", "postgresql"),
    Program("redis-server", "redis-server", "redis", "there is no cluster mode", "redis-server"),
]
_FOR_TESTS = [
    Program("espeak-ng", "espeak-ng", "espeak-ng", "tests cannot make speech"),
    Program("chromium", "chromium fonts-noto-core", "chromium", "the page cannot be tested"),
    Program(
        "Firefox",
        "firefox-esr",
        "firefox",
        "the page cannot be tested in it",
        check="command -v firefox-esr || command -v firefox",
    ),
    Program("curl", "curl", "curl", "the manual's examples cannot be run"),
    Program("nginx", "nginx", "nginx", "the manual's proxy cannot be tested", "nginx"),
    Program(
        "Tesseract's Hindi data",
        "tesseract-ocr-hin",
        "tesseract-lang",
        "Hindi scans cannot be tested",
        check="tesseract --list-langs | grep -qx hin",
    ),
]
_FOR_BENCHMARKS = [
    Program(
        "soffice",
        "libreoffice-writer-nogui libreoffice-calc-nogui libreoffice-impress-nogui",
        "libreoffice",
        "benchmarks cannot make office files",
    ),
]
# For each goal: the programs it cannot do without, those it can, and its groups of Python packages.
GOALS: dict[str, tuple[list[Program], list[Program], list[str]]] = {
    "run": ([], _TO_RUN, []),
    "cluster": (_FOR_CLUSTER, _TO_RUN, []),
    "test": (_TO_RUN + _FOR_CLUSTER + _FOR_TESTS, [], ["dev"]),
    "bench": (_TO_RUN + _FOR_CLUSTER + _FOR_TESTS + _FOR_BENCHMARKS, [], ["dev", "bench"]),
}


def find_program(name: str) -> str | None:
    """Also looks where Debian and Homebrew keep servers, which is off an ordinary user's PATH."""
    patterns = (
        "usr/sbin",
        "usr/lib/postgresql/*/bin",
        "opt/homebrew/opt/postgresql*/bin",
        "usr/local/opt/postgresql*/bin",
    )
    extra = [str(folder) for pattern in patterns for folder in sorted(Path("/").glob(pattern))]
    return shutil.which(name, path=os.pathsep.join([os.environ.get("PATH", ""), *extra]))


def _is_installed(program: Program) -> bool:
    if program.check:
        return not subprocess.run(program.check, shell=True, capture_output=True).returncode
    return find_program(program.name) is not None


def _say(message: str) -> None:
    print(f"gistmill: {message}", file=sys.stderr, flush=True)


def _apt_command(programs: list[Program], sudo: str) -> str:
    packages = dict.fromkeys(name for program in programs for name in program.apt.split())
    # A machine that has just started often holds the lock, for its own updates.
    command = (
        f"{sudo}apt-get update -qq; {sudo}env DEBIAN_FRONTEND=noninteractive apt-get install -y "
        f"-qq --no-install-recommends -o DPkg::Lock::Timeout=120 {' '.join(packages)}"
    )
    for service in (program.service for program in programs):
        # A service that was set up before is somebody's own.
        if service and not any(map(os.path.exists, (f.format(service) for f in _SERVICE_FILES))):
            command += f" && {sudo}update-rc.d {service} disable && {sudo}service {service} stop"
    return command


def _install_packages(programs: list[Program]) -> None:
    if shutil.which("apt-get"):
        sudo = "" if os.geteuid() == 0 else "sudo "
        command, possible = _apt_command(programs, sudo), not sudo or shutil.which("sudo")
    elif shutil.which("brew"):
        command, possible = f"brew install {' '.join(program.brew for program in programs)}", True
    else:
        names = ", ".join(program.name for program in programs)
        _say(f"neither apt-get nor brew is here. Install these with your system's own: {names}")
        return
    if possible:
        _say(f"installing missing programs with: {command}")
    if not possible or subprocess.run(command, shell=True, stdout=sys.stderr).returncode:
        _say(f"could not install them. An administrator can, with: {command}")


def install_programs(required: list[Program], wanted: list[Program]) -> None:
    missing = [program for program in required + wanted if not _is_installed(program)]
    if missing:
        _install_packages(missing)
    missing = [program for program in missing if not _is_installed(program)]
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
            # Debian packages this module apart from Python.
            version = f"3.{sys.version_info.minor}"
            _install_packages([Program("venv", f"python{version}-venv", f"python@{version}", "")])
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


def main(goal: str, *more_groups: str) -> None:
    if "{}.{}".format(*sys.version_info) not in PYTHONS:
        known = f"{PYTHONS[0]} to {PYTHONS[-1]}"
        sys.exit(f"Gistmill needs Python {known}. Name one: make run PYTHON=python{PYTHONS[0]}")
    required, wanted, groups = GOALS[goal]
    install_programs(required, wanted)
    _install_python_packages([*groups, *more_groups])
    _compile_sources()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except subprocess.CalledProcessError as error:
        command = shlex.join(map(str, error.cmd))
        sys.exit(f"gistmill: set-up stopped, for the reason above, at: {command}")
