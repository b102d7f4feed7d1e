"""Clients that wait for a job to end. They hold no thread and no database connection."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Waiters:
    def __init__(self) -> None:
        self.closed = False
        self._loop = asyncio.get_running_loop()
        self._events: defaultdict[str, set[asyncio.Event]] = defaultdict(set)
        # A new job can end before its submitter has begun to watch it.
        self._just_ended: deque[str] = deque(maxlen=1000)

    @contextmanager
    def watching(self, job_id: str) -> Iterator[asyncio.Event]:
        """An event that is set when the job may have ended. Enter before reading an old job."""
        event = asyncio.Event()
        self._events[job_id].add(event)
        if job_id in self._just_ended.copy():
            event.set()
        try:
            yield event
        finally:
            self._events[job_id].discard(event)
            if not self._events[job_id]:
                del self._events[job_id]

    def announce(self, job_id: str) -> None:
        """Safe to call from any thread."""
        self._just_ended.append(job_id)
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
