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
from gistmill_worker.messages import Message, Task


class EngineDied(Exception):
    pass


class EngineProcess:
    def __init__(self, settings: EngineSettings) -> None:
        self._pipe, theirs = Pipe()
        # It parses strangers' files, so it gets none of the service's passwords.
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("GISTMILL_", "AWS_"))
        }
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "gistmill_worker.engine_main", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                env={"OPENBLAS_NUM_THREADS": "1", **environment},
                start_new_session=True,
            )
        own = {name: getattr(settings, name) for name in EngineSettings.model_fields}
        self._pipe.send(EngineSettings(**own))

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, task: Task) -> None:
        try:
            self._pipe.send(task)
        except OSError:
            raise EngineDied from None

    def receive(self, timeout: float) -> Message | None:
        try:
            return self._pipe.recv() if self._pipe.poll(timeout) else None
        except (EOFError, OSError):
            raise EngineDied from None

    def memory(self) -> int:
        """Resident bytes, with those of the programs it started."""
        total = 0
        with suppress(psutil.Error):
            engine = psutil.Process(self._process.pid)
            for process in (engine, *engine.children(recursive=True)):
                total += process.memory_info().rss
        return total

    def kill(self) -> None:
        """Kill it and whatever it started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._pipe.close()
