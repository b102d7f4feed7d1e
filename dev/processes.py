"""Child processes that can be stopped, killed and started again."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from gistmill_engine.programs import die_with_parent

T = TypeVar("T")


def free_port() -> int:
    """A port that a server may name, and that the system gives to nobody else for a minute."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()
        with socket.create_connection(address):
            # The end that closes first keeps its port, in TIME_WAIT.
            probe.accept()[0].close()
    return int(address[1])


def ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)


def wait_until(condition: Callable[[], T | None], seconds: float = 90, what: str = "") -> T:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what or condition}")
        time.sleep(0.02)
    return value


def is_gone(process: psutil.Process) -> bool:
    """A process shows as a zombie once its first thread ends, but holds its files and cannot be
    waited for until the last has."""
    try:
        return not process.is_running() or (
            process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        )
    except psutil.NoSuchProcess:
        return True


def send_signal(processes: Iterable[psutil.Process], number: int) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


@contextmanager
def frozen(processes: Sequence[psutil.Process]) -> Iterator[None]:
    send_signal(processes, signal.SIGSTOP)
    try:
        yield
    finally:
        send_signal(processes, signal.SIGCONT)


class Process:
    """Start it from a thread that outlives it. Without a `log`, its output is this process's."""

    stop_signal = signal.SIGTERM

    def __init__(self, command: Sequence[str], log: Path | None = None, **options: Any) -> None:
        self.command = command
        self.log = log
        self._options = options
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def exit_code(self) -> int | None:
        return self._process.poll() if self._process else None

    def start(self) -> None:
        with ExitStack() as stack:
            output = stack.enter_context(self.log.open("ab")) if self.log else None
            self._process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                preexec_fn=die_with_parent,
                **self._options,
            )

    def wait_for(self, ready: Callable[[], object]) -> None:
        wait_until(lambda: not self.is_running or ready(), what=" ".join(self.command))
        if not self.is_running:
            raise RuntimeError(f"{self.command} stopped: {self.log and self.log.read_text()}")

    def family(self) -> list[psutil.Process]:
        """The process and all its descendants."""
        if not self.is_running:
            return []
        parent = psutil.Process(self.pid)
        return [parent, *parent.children(recursive=True)]

    def members(self, word: str) -> list[psutil.Process]:
        """Those of its family with `word` in their command."""
        found = []
        for member in self.family():
            with suppress(psutil.NoSuchProcess):
                if word in " ".join(member.cmdline()):
                    found.append(member)
        return found

    def frozen(self) -> AbstractContextManager[None]:
        return frozen(self.family())

    def stop(self, seconds: float = 20) -> None:
        if self._process and self.is_running:
            os.kill(self.pid, self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(seconds)
        self.kill()

    def kill(self) -> None:
        """SIGKILL it and all its descendants."""
        # Stopped first, so that it starts no other meanwhile.
        send_signal(self.family()[:1], signal.SIGSTOP)
        family = self.family()
        send_signal(family, signal.SIGKILL)
        if self._process:
            self._process.wait()
        wait_until(lambda: all(map(is_gone, family)))
