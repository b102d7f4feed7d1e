"""Stored files (uploads, downloaded recordings and reels), in a folder or in S3."""

import re
import secrets
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sqlalchemy import select

from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings
from gistmill_shared.store.bucket import Bucket
from gistmill_shared.store.database import Database
from gistmill_shared.store.folder import Folder
from gistmill_shared.store.tables import installation

_KEY = re.compile(r"[0-9a-f]{32}(\.\w+)?")


class Blobs:
    """Every method raises OSError when the store is away or full.

    FileNotFoundError means that the store is there and the file is not.
    """

    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        url = urlsplit(settings.storage_url or str(settings.data_dir / "files"))
        self._store: Folder | Bucket
        if url.scheme == "s3":
            self._store = Bucket(url.geturl())
        elif url.scheme in ("", "file"):
            path = unquote(url.path) if url.scheme else settings.storage_url
            self._store = Folder(Path(path or settings.data_dir / "files"), database)
        else:
            raise GistmillError("invalid_request", "GISTMILL_STORAGE_URL is a folder or s3://.")

    @cached_property
    def _mark(self) -> str:
        """So that two databases which share a store never take each other's files for strays."""
        with self._database.read() as connection:
            return str(connection.scalar(select(installation.c.mark)))

    def put(self, file: Path) -> str:
        """Store a file durably and return its key. The caller still owns `file`."""
        self._store.put(key := self._new_key() + file.suffix, file)
        return key

    def local_file(self, key: str, scratch: Path) -> Path:
        """A path to read the blob from, good for as long as `scratch` is. S3 is downloaded."""
        return self._store.local_file(key, scratch)

    def size(self, key: str) -> int:
        return self._store.size(key)

    def stream(self, key: str, span: tuple[int, int] | None = None) -> Iterator[bytes | memoryview]:
        return self._store.stream(key, *(span or (0, self.size(key))))

    def delete(self, key: str) -> None:
        self._store.delete(key)

    def listing(self) -> Iterator[tuple[str, float]]:
        """Each key, and when it was stored. Files that are not this database's are left out."""
        for key, stored_at in self._store.listing():
            if key.startswith(self._mark) and _KEY.fullmatch(key):
                yield key, stored_at

    def check(self) -> None:
        """Store a file and remove it."""
        self._store.check(self._new_key())

    def _new_key(self) -> str:
        return self._mark + secrets.token_hex(10)
