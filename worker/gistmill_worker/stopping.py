"""Stopping on a signal."""

import _thread
import threading


def set_from_handler(stop: threading.Event) -> None:
    """`stop.set()` would wait for ever on a lock that the interrupted code may be holding."""
    _thread.start_new_thread(stop.set, ())
