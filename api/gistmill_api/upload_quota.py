"""Counting uploads and bodies that are still arriving against their accounts' quotas."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from gistmill_shared.settings import Settings
from gistmill_shared.store.quotas import over_quota


class UploadQuota:
    """For one API process, on its event loop."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._arriving = Counter[str]()

    @contextmanager
    def counting(self, account: str, room: int) -> Iterator[Callable[[int], None]]:
        """A function to call with each piece's size. It raises once the account's exceed `room`."""
        own = 0

        def count(size: int) -> None:
            nonlocal own
            if self._arriving[account] + size > room:
                raise over_quota(self._settings)
            self._arriving[account] += size
            own += size

        try:
            yield count
        finally:
            self._arriving[account] -= own
