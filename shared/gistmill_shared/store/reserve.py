"""Disk space held back for deleting, since SQLite must write before it can free anything."""

import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

_LEAST_WANTED, _MOST_WANTED = 64 * 2**20, 2**30


class Reserve:
    """A file with no name, so the space also comes back when this process ends."""

    def __init__(self, database_file: Path) -> None:
        self._database_file = database_file
        self._file: IO[bytes] | None = None
        self._size = 0
        self._lock = threading.Lock()

    def fill(self) -> None:
        folder = self._database_file.parent
        with self._lock, suppress(OSError):
            # Erasing a row writes as much as the row holds.
            wanted = min(max(self._database_file.stat().st_size, _LEAST_WANTED), _MOST_WANTED)
            size = min(wanted, (shutil.disk_usage(folder).free + self._size) // 4)
            if size > self._size:
                self._file = self._file or TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
                if hasattr(os, "posix_fallocate"):
                    os.posix_fallocate(self._file.fileno(), 0, size)
                else:
                    self._file.write(bytes(size - self._size))
                self._size = size

    def release(self) -> None:
        with self._lock:
            if self._file:
                self._file.close()
            self._file, self._size = None, 0
