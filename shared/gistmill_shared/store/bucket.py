"""Stored files in S3.

Each object is sent in one request, since a killed multipart upload stays in the bucket, unseen and
billed. A file that is too large for one request is several objects: `key`, `key-2` and so on.
"""

import mmap
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from obstore.exceptions import BaseError, NotFoundError
from obstore.store import from_url

# Within S3's limit of 5 GiB for one request.
PART_BYTES = 5_000_000_000
_CHUNK_BYTES = 2**20


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except NotFoundError as error:
        raise FileNotFoundError("The file store has no such file") from error
    except BaseError as error:
        raise OSError(f"The file store failed ({type(error).__name__})") from error


class Bucket:
    def __init__(self, url: str) -> None:
        self._trusted_until = 0.0
        endpoint = os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT", "")
        self._store = from_url(
            url,
            client_options={
                "allow_http": endpoint.startswith("http://"),
                # It covers a whole download, and a recording can be many gigabytes.
                "timeout": timedelta(hours=6),
                "read_timeout": timedelta(seconds=30),
            },
            retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)},
        )

    @_as_os_error()
    def put(self, key: str, file: Path) -> None:
        """The first part goes first, so that whatever a killed process leaves is listed."""
        size = file.stat().st_size
        with file.open("rb") as opened:
            whole = memoryview(
                mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) if size else b""
            )
        for index, start in enumerate(range(0, size or 1, PART_BYTES)):
            part = whole[start : start + PART_BYTES]
            self._store.put(_part_name(key, index), part, use_multipart=False)

    def local_file(self, key: str, scratch: Path) -> Path:
        scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (scratch / key).open("wb") as copy:
            copy.writelines(self.stream(key, 0, self.size(key)))
        return scratch / key

    def size(self, key: str) -> int:
        return sum(self._parts(key).values())

    def stream(self, key: str, start: int, end: int) -> Iterator[memoryview]:
        with _as_os_error():
            for name, size in self._parts(key).items():
                if (first := max(start, 0)) < (last := min(end, size)):
                    found = self._store.get(name, options={"range": (first, last)})
                    yield from (memoryview(chunk) for chunk in found.stream(_CHUNK_BYTES))
                start, end = start - size, end - size

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), _as_os_error():
            for name in reversed(self._parts(key)):
                self._store.delete(name)

    def listing(self) -> Iterator[tuple[str, float]]:
        with _as_os_error():
            for chunk in self._store.list(chunk_size=1000):
                for entry in chunk:
                    yield entry["path"], entry["last_modified"].timestamp()

    @_as_os_error()
    def check(self, key: str) -> None:
        if time.monotonic() > self._trusted_until:
            self._store.put(key, b"check")
            self._store.delete(key)
            # Anyone may ask, and each request to a bucket is billed.
            self._trusted_until = time.monotonic() + 2

    @_as_os_error()
    def _parts(self, key: str) -> dict[str, int]:
        """The size of each, by name. Only a full part can have another after it."""
        sizes = {key: (size := self._store.head(key)["size"])}
        with suppress(FileNotFoundError), _as_os_error():
            while size == PART_BYTES:
                name = _part_name(key, len(sizes))
                sizes[name] = size = self._store.head(name)["size"]
        return sizes


def _part_name(key: str, index: int) -> str:
    return f"{key}-{index + 1}" if index else key
