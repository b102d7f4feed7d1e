"""Files that a command writes at the end of long work."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gistmill_shared.errors import GistmillError


def require_place(file: Path) -> None:
    """Call before the work, so that a mistyped path does not waste it."""
    if file.is_dir() or not file.parent.is_dir():
        raise GistmillError("not_found", f"Cannot write {file}: name a file in an existing folder.")


@contextmanager
def writing(file: Path) -> Iterator[None]:
    require_place(file)
    try:
        yield
    except OSError as error:
        raise GistmillError("unavailable", f"Cannot write {file}: {error.strerror}.") from None
