"""Starting other programs so that none outlives the process that started it."""

import ctypes
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from gistmill_shared.errors import GistmillError

_PR_SET_PDEATHSIG = 1
# Looked up now: between fork and exec, taking the loader's lock could hang.
_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None


def die_with_parent() -> None:
    """On Linux, have the kernel kill this process when the thread that started it ends."""
    if _prctl:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def require(program: str, purpose: str) -> None:
    if not shutil.which(program):
        raise GistmillError("missing_program", f"{purpose} needs {program}: install it first.")


@contextmanager
def running(command: Sequence[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    """Run a program for the length of the block, and kill it if it is still going then."""
    options.setdefault("stdin", subprocess.DEVNULL)
    with subprocess.Popen(command, preexec_fn=die_with_parent, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def output_of(command: Sequence[str]) -> subprocess.CompletedProcess[bytes]:
    """Run a program to its end, whatever its exit status."""
    with running(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        output, errors = process.communicate()
    return subprocess.CompletedProcess(command, process.returncode, output, errors)
