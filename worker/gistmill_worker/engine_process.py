"""A slot's handle on its engine process.

The engine runs apart from the slot so that a parser which crashes, hangs or holds the GIL can
neither take the worker with it nor starve the heartbeat.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Pipe

import psutil

from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_worker.messages import Message, Ready, Task


class EngineDied(Exception):
    pass


class EngineProcess:
    def __init__(self, settings: EngineSettings) -> None:
        self._pipe, theirs = Pipe()
        # It parses strangers' files, so it gets none of the service's passwords.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GISTMILL_", "AWS_", "POSTGRES_", "PGPASS"))
        }
        module = ["-P", "-W", "ignore", "-m", "gistmill_worker.engine_main"]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, *module, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env={"OPENBLAS_NUM_THREADS": "1", **environment},
                start_new_session=True,
            )
            own = {name: getattr(settings, name) for name in EngineSettings.model_fields}
            self._pipe.send(EngineSettings(**own))
        # None until it is ready.
        self.fresh_memory: int | None = None

    @property
    def exit_code(self) -> int | None:
        """Negative for a signal, and None while it lives."""
        return self._process.poll()

    def send(self, task: Task) -> None:
        try:
            self._pipe.send(task)
        except OSError:
            raise EngineDied from None

    def has_spoken(self, timeout: float) -> bool:
        return self._pipe.poll(timeout)

    def receive(self) -> Message:
        try:
            message: Message = self._pipe.recv()
        except (EOFError, OSError):
            raise EngineDied from None
        if isinstance(message, Ready):
            self.fresh_memory = self.memory()
        return message

    def memory(self) -> int:
        """Resident bytes, with those of the programs it started."""
        total = 0
        with suppress(psutil.Error):
            engine = psutil.Process(self._process.pid)
            for process in (engine, *engine.children(recursive=True)):
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        """Kill it and whatever it started. Safe to call from any thread."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._process.wait()
        self._pipe.close()
