"""Clients that wait for a job to end. They hold no thread and no database connection."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Waiters:
    def __init__(self) -> None:
        self.closed = False
        self._loop = asyncio.get_running_loop()
        self._events: defaultdict[str, set[asyncio.Event]] = defaultdict(set)

    @contextmanager
    def watching(self, job_id: str) -> Iterator[asyncio.Event]:
        """An event that is set when the job may have ended. Enter before reading the job."""
        event = asyncio.Event()
        self._events[job_id].add(event)
        try:
            yield event
        finally:
            self._events[job_id].discard(event)
            if not self._events[job_id]:
                del self._events[job_id]

    def announce(self, job_id: str) -> None:
        """Safe to call from any thread."""
        if job_id in self._events:
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._set, job_id)

    def announce_all(self) -> None:
        for job_id in list(self._events):
            self.announce(job_id)

    def close(self) -> None:
        """Answer every waiting client now, with its job as it stands."""
        self.closed = True
        self.announce_all()

    def _set(self, job_id: str) -> None:
        for event in self._events.get(job_id, ()):
            event.set()
