"""Celery's pool of threads, made to take the next task as soon as a thread is free."""

from typing import Any

from celery.concurrency.thread import TaskPool


class PromptPool(TaskPool):  # type: ignore[misc]
    """While every thread is busy Celery stops reading, and would look again only after a second."""

    def register_with_event_loop(self, loop: Any) -> None:
        self._loop = loop

    def on_apply(self, *arguments: Any, **named: Any) -> Any:
        result = super().on_apply(*arguments, **named)
        # Any call wakes the loop.
        result.f.add_done_callback(lambda _: self._loop.call_soon(lambda: None))
        return result
