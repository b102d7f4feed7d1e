"""What the store tells the rest of this process after a commit. Each is a hint that may be lost."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from gistmill_shared.schemas.jobs import Queue

Subject = TypeVar("Subject")


class Event(Generic[Subject]):
    """Listeners are called in the sender's thread, so they must not block."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[Subject], object]] = []

    def send(self, subject: Subject) -> None:
        for listener in tuple(self._listeners):
            listener(subject)

    def connect(self, listener: Callable[[Subject], object]) -> None:
        self._listeners.append(listener)

    @contextmanager
    def connected(self, listener: Callable[[Subject], object]) -> Iterator[None]:
        self.connect(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)


work_queued = Event[Queue]()
# With the job's id, for a cluster, where each slow job is a task of its own.
slow_job_queued = Event[str]()
# With the job's id. Deleting a job ends it too.
job_ended = Event[str]()
