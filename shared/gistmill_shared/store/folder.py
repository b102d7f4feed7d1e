"""Stored files in a folder, whose volume may be away for a while."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

import psutil
from sqlalchemy import select

from gistmill_shared.store.database import Database
from gistmill_shared.store.tables import mount_points

_CHUNK_BYTES = 2**20
_CHECKED_BYTES = 2**17


class Folder:
    def __init__(self, path: Path, database: Database) -> None:
        self._path = path.expanduser().absolute()
        self._path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._database = database
        self._first_inode = _inode(self._path)
        self._first_mount_point = _mount_point(self._path)
        self._noted: str | None = None

    def put(self, key: str, file: Path) -> None:
        self._require_mounted()
        stored = self._path / key
        try:
            try:
                stored.hardlink_to(file)
            except OSError:
                shutil.copyfile(file, stored)
            stored.chmod(0o600)
            stored.touch()
            sync(stored)
            sync(self._path)
        except OSError:
            stored.unlink(missing_ok=True)
            raise

    def local_file(self, key: str, _scratch: Path) -> Path:
        self.size(key)
        return self._path / key

    def size(self, key: str) -> int:
        try:
            return (self._path / key).stat().st_size
        except FileNotFoundError:
            if _is_empty(self._path):
                raise _away() from None
            raise

    def stream(self, key: str, start: int, end: int) -> Iterator[bytes]:
        with (self._path / key).open("rb") as file:
            file.seek(start)
            while chunk := file.read(min(end - file.tell(), _CHUNK_BYTES)):
                yield chunk

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError):
            self.size(key)
            (self._path / key).unlink()

    def listing(self) -> Iterator[tuple[str, float]]:
        with os.scandir(self._path) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.name, entry.stat().st_mtime

    def check(self, _key: str) -> None:
        self._require_mounted()
        check_writable(self._path)

    def _require_mounted(self) -> None:
        """A file that was put in a bare mount point would be hidden when the volume came back.

        The database notes where the volume is mounted, for processes that start while it is away.
        """
        is_empty = _is_empty(self._path)
        if self._noted and not is_empty:
            return
        mount_point, noted = _mount_point(self._path), self._noted or self._noted_mount_point()
        is_unmounted = (noted or self._first_mount_point) not in _mounted()
        is_replaced = (
            mount_point == self._first_mount_point and _inode(self._path) != self._first_inode
        )
        if is_empty and (is_unmounted or is_replaced):
            raise _away()
        if noted != mount_point:
            self._note(mount_point)
        self._noted = mount_point

    def _noted_mount_point(self) -> str | None:
        found = select(mount_points.c.mount_point).filter_by(folder=str(self._path))
        with self._database.read() as connection:
            noted: str | None = connection.scalar(found)
        return noted

    def _note(self, mount_point: str) -> None:
        noting = self._database.upsert(mount_points)
        noting = noting.on_conflict_do_update(index_elements=["folder"], set_=noting.excluded)
        with self._database.write_once() as connection:
            connection.execute(noting, {"folder": str(self._path), "mount_point": mount_point})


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


def _mounted() -> set[str]:
    return {"/", *(volume.mountpoint for volume in psutil.disk_partitions(all=True))}


def _mount_point(folder: Path) -> str:
    return max(filter(folder.resolve().is_relative_to, _mounted()), key=len)


def _inode(folder: Path) -> int | None:
    with suppress(FileNotFoundError):
        return folder.stat().st_ino
    return None


def _is_empty(folder: Path) -> bool:
    """As a volume's folder is while the volume is away, if it exists at all."""
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        return next(entries, None) is None
    return True
