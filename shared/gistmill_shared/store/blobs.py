"""Stored files (uploads, downloaded recordings and reels), in a folder or in S3."""

import errno
import mmap
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryFile
from urllib.parse import unquote, urlsplit

from obstore.exceptions import BaseError, NotFoundError
from obstore.store import LocalStore, from_url
from sqlalchemy import select

from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings
from gistmill_shared.store.database import Database
from gistmill_shared.store.tables import installation

_CHUNK_BYTES = 2**20
_CHECKED_BYTES = 2**17
_LARGEST_PUT = 5 * 2**30
_KEY = re.compile(r"[0-9a-f]{32}(\.\w+)?")


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except NotFoundError as error:
        raise FileNotFoundError("The file store has no such file") from error
    except BaseError as error:
        raise OSError(f"The file store failed ({type(error).__name__})") from error


class Blobs:
    """Every method raises OSError when the store is away or full.

    FileNotFoundError means that the store is there and the file is not.
    """

    def __init__(self, settings: Settings, database: Database) -> None:
        self._database = database
        self._trusted_until = 0.0
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        url = urlsplit(settings.storage_url or str(settings.data_dir / "files"))
        self._folder: Path | None = None
        if url.scheme == "s3":
            endpoint = os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT", "")
            self._store = from_url(
                url.geturl(),
                client_options={
                    "allow_http": endpoint.startswith("http://"),
                    # It covers a whole download, and a recording can be many gigabytes.
                    "timeout": timedelta(hours=6),
                    "read_timeout": timedelta(seconds=30),
                },
                retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)},
            )
        elif url.scheme in ("", "file"):
            path = unquote(url.path) if url.scheme else settings.storage_url
            self._folder = Path(path or settings.data_dir / "files").expanduser().absolute()
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = LocalStore(self._folder)
            self._identity = _identity(self._folder)
        else:
            raise GistmillError("invalid_request", "GISTMILL_STORAGE_URL is a folder or s3://.")

    @cached_property
    def _mark(self) -> str:
        """So that two databases which share a store never take each other's files for strays."""
        with self._database.read() as connection:
            return str(connection.scalar(select(installation.c.mark)))

    @_as_os_error()
    def put(self, file: Path) -> str:
        """Store a file durably and return its key. The caller still owns `file`."""
        key = self._mark + secrets.token_hex(10) + file.suffix
        if self._folder:
            self._require_mounted(self._folder)
            _link_durably(file, self._folder / key)
        elif 0 < file.stat().st_size <= _LARGEST_PUT:
            # In one piece, since a killed upload in parts is left in the bucket, unseen and billed.
            with file.open("rb") as opened:
                whole = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
            self._store.put(key, memoryview(whole), use_multipart=False)
        else:
            self._store.put(key, file, max_concurrency=2)
        return key

    def local_file(self, key: str, scratch: Path) -> Path:
        """A path to read the blob from, good for as long as `scratch` is. S3 is downloaded."""
        if self._folder:
            self.size(key)
            return self._folder / key
        scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (scratch / key).open("wb") as copy:
            copy.writelines(self.stream(key))
        return scratch / key

    @_as_os_error()
    def size(self, key: str) -> int:
        if self._folder is None:
            return self._store.head(key)["size"]
        try:
            return (self._folder / key).stat().st_size
        except FileNotFoundError:
            if _is_empty(self._folder):
                raise _away() from None
            raise

    def stream(self, key: str, span: tuple[int, int] | None = None) -> Iterator[memoryview]:
        with _as_os_error():
            found = self._store.get(key, options={"range": span} if span else None)
            yield from (memoryview(chunk) for chunk in found.stream(_CHUNK_BYTES))

    @_as_os_error()
    def delete(self, key: str) -> None:
        if self._folder:
            with suppress(FileNotFoundError):
                self.size(key)
                (self._folder / key).unlink()
        else:
            self._store.delete(key)

    def listing(self) -> Iterator[tuple[str, float]]:
        """Each key, and when it was stored. Files that are not this database's are left out."""
        with _as_os_error():
            for chunk in self._store.list(chunk_size=1000):
                for entry in chunk:
                    if entry["path"].startswith(self._mark) and _KEY.fullmatch(entry["path"]):
                        yield entry["path"], entry["last_modified"].timestamp()

    @_as_os_error()
    def check(self) -> None:
        """Store a file and remove it."""
        if self._folder:
            self._require_mounted(self._folder)
            check_writable(self._folder)
        elif time.monotonic() > self._trusted_until:
            self._store.put(key := self._mark + secrets.token_hex(10), b"check")
            self._store.delete(key)
            # Anyone may ask, and each request to a bucket is billed.
            self._trusted_until = time.monotonic() + 2

    def _require_mounted(self, folder: Path) -> None:
        """A file that was put in a bare mount point would be hidden when the volume came back."""
        if _identity(folder) != self._identity and _is_empty(folder):
            raise _away()


def check_writable(folder: Path) -> None:
    with TemporaryFile(dir=folder, buffering=0) as file:
        if file.write(bytes(_CHECKED_BYTES)) < _CHECKED_BYTES:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of files, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _away() -> OSError:
    return OSError(errno.ENODEV, "Its folder is missing or not mounted")


def _identity(folder: Path) -> tuple[int, int] | None:
    with suppress(FileNotFoundError):
        found = folder.stat()
        return found.st_dev, found.st_ino
    return None


def _is_empty(folder: Path) -> bool:
    """As a volume's folder is while the volume is away, if it exists at all."""
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        return next(entries, None) is None
    return True


def _link_durably(file: Path, stored: Path) -> None:
    try:
        try:
            stored.hardlink_to(file)
        except OSError:
            shutil.copyfile(file, stored)
        stored.chmod(0o600)
        stored.touch()
        sync(stored)
        sync(stored.parent)
    except OSError:
        stored.unlink(missing_ok=True)
        raise
