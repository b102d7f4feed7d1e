"""`gistmill backup` and `restore`."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gistmill.commands.terminal import note
from gistmill_shared.errors import GistmillError

if TYPE_CHECKING:
    from gistmill.backups import Copied
    from gistmill_shared.store.database import Database

Folder = Annotated[Path, typer.Argument(metavar="FOLDER")]


def backup(folder: Folder) -> None:
    """Copy all jobs, files and keys to a new folder. The service may be running."""
    from gistmill import backups
    from gistmill_shared.settings import load_settings
    from gistmill_shared.store.database import FILE_NAME

    settings = load_settings()
    if not (settings.database_url or (settings.data_dir / FILE_NAME).exists()):
        message = f"{settings.data_dir} has no database. Give this the server's own settings."
        raise GistmillError("not_found", message)
    _copy(backups.back_up, folder, upgrade=False)


def restore(folder: Folder) -> None:
    """Load a backup into a service that has no jobs, on one machine or in a cluster."""
    from gistmill import backups

    _copy(backups.restore, folder, upgrade=True)


def _copy(work: Callable[["Database", Path], "Copied"], folder: Path, *, upgrade: bool) -> None:
    from sqlalchemy.exc import SQLAlchemyError

    from gistmill.opening import cause_of, open_database

    with closing(open_database(upgrade=upgrade)) as database:
        try:
            copied = work(database, folder.absolute())
        except SQLAlchemyError as error:
            raise GistmillError("unavailable", f"Nothing was copied: {cause_of(error)}") from None
    print(f"Copied {copied.jobs:,} jobs and {copied.files:,} files.")
    if copied.lost_files:
        note(f"{copied.lost_files:,} files that jobs refer to were missing, and are left out.")
