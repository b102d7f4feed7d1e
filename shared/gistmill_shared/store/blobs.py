"""Stored files (uploads, downloaded recordings and reels), in a folder or in S3."""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from urllib.parse import unquote, urlsplit

from obstore.exceptions import BaseError, NotFoundError
from obstore.store import LocalStore, from_url

from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings

_CHUNK_BYTES = 2**20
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
    """Every method raises OSError when the store is away or full."""

    def __init__(self, settings: Settings) -> None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        url = urlsplit(settings.storage_url or str(settings.data_dir / "files"))
        self._folder: Path | None = None
        # Keys begin with their database's mark, so that two databases which share a store never
        # take each other's files for strays.
        database = urlsplit(settings.database_url or settings.data_dir.as_uri())
        place = database.netloc.rpartition("@")[2] + database.path
        self._mark = hashlib.sha256(place.encode()).hexdigest()[:6]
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
        else:
            raise GistmillError("invalid_request", "GISTMILL_STORAGE_URL is a folder or s3://.")

    @_as_os_error()
    def put(self, file: Path) -> str:
        """Store a file durably and return its key. The caller still owns `file`."""
        key = self._mark + secrets.token_hex(13) + file.suffix
        if self._folder:
            _link_durably(file, self._folder / key)
        else:
            self._store.put(key, file, max_concurrency=2)
        return key

    def local_file(self, key: str, scratch: Path) -> Path:
        """A path to read the blob from, good for as long as `scratch` is. S3 is downloaded."""
        if self._folder:
            return self._folder / key
        scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (scratch / key).open("wb") as copy:
            copy.writelines(self.stream(key))
        return scratch / key

    @_as_os_error()
    def size(self, key: str) -> int:
        return self._store.head(key)["size"]

    def stream(self, key: str, span: tuple[int, int] | None = None) -> Iterator[memoryview]:
        with _as_os_error():
            found = self._store.get(key, options={"range": span} if span else None)
            yield from (memoryview(chunk) for chunk in found.stream(_CHUNK_BYTES))

    @_as_os_error()
    def delete(self, key: str) -> None:
        if self._folder:
            (self._folder / key).unlink(missing_ok=True)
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
        if self._folder is None:
            self._store.list_with_delimiter("ready")
        elif not os.access(self._folder, os.W_OK) or not shutil.disk_usage(self._folder).free:
            raise OSError("The file store is full or cannot be written to")


def _link_durably(file: Path, stored: Path) -> None:
    try:
        try:
            stored.hardlink_to(file)
        except OSError:
            shutil.copyfile(file, stored)
        stored.chmod(0o600)
        stored.touch()
        for path in (stored, stored.parent):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
    except OSError:
        stored.unlink(missing_ok=True)
        raise
