"""Changing a global setting only while it is needed, since the process may be a host's."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from threading import Lock
from typing import Any

_lock = Lock()
# For each setting that is overridden: how many blocks need that, and the value to put back.
_held: dict[str, tuple[int, Any]] = {}


@contextmanager
def overriding(
    name: str, get: Callable[[], Any], put: Callable[[Any], object], value: object
) -> Iterator[None]:
    """Blocks on several threads may overlap, and the last to end puts the host's value back."""
    with _lock:
        users, original = _held.get(name) or (0, get())
        _held[name] = users + 1, original
        put(value)
    try:
        yield
    finally:
        with _lock:
            users, original = _held.pop(name)
            if users > 1:
                _held[name] = users - 1, original
            else:
                put(original)


def attribute(owner: object, name: str, value: object) -> AbstractContextManager[None]:
    return overriding(name, partial(getattr, owner, name), partial(setattr, owner, name), value)


def variable(name: str, value: str) -> AbstractContextManager[None]:
    def put(text: str | None) -> None:
        if text is None:
            os.environ.pop(name, None)
        else:
            os.environ[name] = text

    return overriding(name, partial(os.environ.get, name), put, value)
