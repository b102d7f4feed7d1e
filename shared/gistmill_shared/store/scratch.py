"""Folders for files in the making, and removing those that a killed process left behind."""

import fcntl
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gistmill_shared.settings import Settings
from gistmill_shared.store import leases
from gistmill_shared.store.database import Database

_LOCK = "lock"
# An upload's folder is made a moment before its lock is taken.
_LOCKING_SECONDS = 5


def job_folder(settings: Settings, job_id: str, claim: int) -> Path:
    """It is made by whoever first needs it, and is in use for as long as the claim holds."""
    return settings.scratch_dir / f"{job_id}.{claim}"


@contextmanager
def upload_folder(settings: Settings) -> Iterator[Path]:
    """It is in use for as long as it is locked, and the kernel unlocks it if this process dies."""
    settings.scratch_dir.mkdir(mode=0o700, exist_ok=True)
    with (
        TemporaryDirectory(
            dir=settings.scratch_dir, prefix="upload.", ignore_cleanup_errors=True
        ) as folder,
        Path(folder, _LOCK).open("wb") as lock,
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield Path(folder)


def remove_abandoned(settings: Settings, database: Database) -> None:
    abandoned = list(filter(_is_abandoned, settings.scratch_dir.glob("upload.*")))
    # Listed first: a folder is made after its claim, so a live one is among the claims below.
    if folders := set(settings.scratch_dir.glob("job_*")):
        abandoned += folders - {job_folder(settings, *held) for held in leases.claims(database)}
    for folder in abandoned:
        shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(upload: Path) -> bool:
    with suppress(BlockingIOError, FileNotFoundError):
        if time.time() - upload.stat().st_mtime > _LOCKING_SECONDS:
            if (upload / _LOCK).exists():
                with (upload / _LOCK).open("r+b") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False
