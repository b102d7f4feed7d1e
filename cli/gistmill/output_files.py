"""Files that are written at the end of long work."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gistmill_shared.errors import GistmillError


def require_place(file: Path, *, new_folders: bool = False) -> None:
    """Call before the work, so that a mistyped path does not waste it."""
    folder = file.absolute().parent
    while new_folders and not folder.exists():
        folder = folder.parent
    if file.is_dir() or not folder.is_dir():
        raise GistmillError("not_found", f"Cannot write {file}: name a file in an existing folder.")
    if not os.access(file if file.exists() else folder, os.W_OK):
        raise GistmillError("unavailable", f"Cannot write {file}: it or its folder is read-only.")


@contextmanager
def writing(file: Path, *, new_folders: bool = False) -> Iterator[Path]:
    """Where to write. An interrupted run leaves nothing that could be taken for finished."""
    require_place(file, new_folders=new_folders)
    try:
        if file.exists() and not file.is_file():  # A pipe or a device.
            yield file
            return
        whole = file.resolve()
        whole.parent.mkdir(parents=True, exist_ok=True)
        unfinished = whole.with_name(f".unfinished.{secrets.token_hex(4)}{whole.suffix[:20]}")
        try:
            yield unfinished
            if whole.exists():
                shutil.copymode(whole, unfinished)
            unfinished.replace(whole)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise GistmillError("unavailable", f"Cannot write {file}: {error.strerror}.") from None
