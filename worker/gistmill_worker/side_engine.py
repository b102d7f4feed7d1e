"""An engine for the odd question about a job that is waiting, so that no slot has to be taken."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_worker import messages
from gistmill_worker.engine_process import EngineDied, EngineProcess

_PATIENCE_SECONDS = 60


class SideEngine:
    """It starts when it is first asked, and answers one caller at a time."""

    def __init__(self, settings: EngineSettings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._engine: EngineProcess | None = None
        self._used = 0.0

    def ask(
        self,
        question: messages.Task | messages.TellFormat,
        hear: Callable[[messages.Message], bytes | None] = lambda _: None,
    ) -> messages.Message | None:
        """Its last word, or None if it died. `hear` gets the others, and answers WantDerived."""
        with self._lock:
            engine = self._engine = self._engine or EngineProcess(self._settings)
            limit = threading.Timer(_PATIENCE_SECONDS, engine.kill)
            limit.daemon = True
            limit.start()
            last = None
            try:
                with suppress(EngineDied):
                    last = _follow(engine, question, hear)
            finally:
                limit.cancel()
                self._used = time.monotonic()
                if last is None:
                    engine.close()
                    self._engine = None
            return last

    def rest(self, idle_seconds: float) -> None:
        """End it if nothing has been asked for this long."""
        if self._lock.acquire(blocking=False):
            if self._engine and time.monotonic() - self._used >= idle_seconds:
                self._engine.close()
                self._engine = None
            self._lock.release()


def _follow(
    engine: EngineProcess,
    question: messages.Task | messages.TellFormat,
    hear: Callable[[messages.Message], bytes | None],
) -> messages.Message:
    engine.send(question)
    while not isinstance(message := engine.receive(), messages.EngineVerdict | messages.Format):
        answer = hear(message)
        if isinstance(message, messages.WantDerived | messages.KeepCheckpoint):
            engine.send(answer)
    return message
