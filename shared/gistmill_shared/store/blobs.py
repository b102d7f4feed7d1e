"""Stored files: uploads, downloaded recordings and reels."""

import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from gistmill_shared.settings import Settings

_CHUNK_BYTES = 2**20


class Blobs:
    def __init__(self, settings: Settings) -> None:
        self._folder = settings.data_dir / "files"
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder.mkdir(mode=0o700, exist_ok=True)

    def put(self, file: Path) -> str:
        """Store a file durably and return its key. The caller still owns `file`."""
        key = secrets.token_hex(16) + file.suffix
        stored = self._folder / key
        try:
            stored.hardlink_to(file)
        except OSError:
            shutil.copyfile(file, stored)
        stored.chmod(0o600)
        for path in (stored, self._folder):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
        return key

    def local_file(self, key: str, scratch: Path) -> Path:
        """A path to read the blob from, good for as long as `scratch` is."""
        return self._folder / key

    def size(self, key: str) -> int:
        return (self._folder / key).stat().st_size

    def stream(self, key: str, start: int, end: int) -> Iterator[bytes]:
        with (self._folder / key).open("rb") as file:
            file.seek(start)
            while chunk := file.read(min(_CHUNK_BYTES, end - file.tell())):
                yield chunk

    def delete(self, key: str) -> None:
        (self._folder / key).unlink(missing_ok=True)
