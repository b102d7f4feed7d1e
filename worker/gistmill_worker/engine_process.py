"""A slot's handle on its engine process.

The engine runs apart from the slot so that a parser which crashes, hangs or holds the GIL can
neither take the worker with it nor starve the heartbeat.
"""

import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Pipe

import psutil

from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_worker.messages import Message, Ready, Task, TellFormat, decode

# It parses strangers' files, so it gets only what finds programs, libraries, fonts and models.
_PASSED_ON = re.compile(
    r"""PATH | HOME | TMPDIR | TZ | LANG | LC_[A-Z]+ | XDG_(CACHE|CONFIG|DATA)_(HOME|DIRS)
    | PYTHON(PATH|HOME|USERBASE|NOUSERSITE|DONTWRITEBYTECODE|PYCACHEPREFIX)
    | (DY)?LD_LIBRARY_PATH | TESSDATA_PREFIX | FONTCONFIG_(FILE|PATH)
    | (OMP|OPENBLAS|MKL|CT2)_[A-Z0-9_]+ | CUDA_VISIBLE_DEVICES
    | SSL_CERT_(FILE|DIR) | (?i:(HTTPS?|ALL|NO)_PROXY)
    | HF_(HOME|ENDPOINT) | HF_HUB_(CACHE|OFFLINE|DISABLE_[A-Z_]+|[A-Z]+_TIMEOUT)""",
    re.VERBOSE,
)
# An engine dies with the thread that started it, and this one lasts as long as the process.
_STARTER = ThreadPoolExecutor(1)


class EngineDied(Exception):
    pass


class EngineProcess:
    def __init__(self, settings: EngineSettings) -> None:
        self._pipe, theirs = Pipe()
        environment = {
            name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)
        }
        module = ["-P", "-W", "ignore", "-m", "gistmill_worker.engine_main"]
        with theirs:
            starting = _STARTER.submit(
                subprocess.Popen,
                [sys.executable, *module, str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                env={"OPENBLAS_NUM_THREADS": "1", **environment},
                start_new_session=True,
            )
            self._process: subprocess.Popen[bytes] = starting.result()
            own = {name: getattr(settings, name) for name in EngineSettings.model_fields}
            self._pipe.send(EngineSettings(**own))
        # None until it is ready.
        self.fresh_memory: int | None = None

    @property
    def exit_code(self) -> int | None:
        """Negative for a signal, and None while it lives."""
        return self._process.poll()

    def send(self, message: Task | TellFormat | bytes | bool | None) -> None:
        try:
            self._pipe.send(message)
        except OSError:
            raise EngineDied from None

    def has_spoken(self, timeout: float) -> bool:
        return self._pipe.poll(timeout)

    def receive(self) -> Message:
        try:
            message = decode(self._pipe.recv_bytes())
        except (EOFError, OSError, ValueError):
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
