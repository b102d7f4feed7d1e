"""The model folder: each model is built once, under a lock, and appears whole or not at all."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from gistmill_engine.context import Context
from gistmill_shared.errors import GistmillError

# Given a folder for downloads and the model's own empty folder, fills the second.
Build = Callable[[Path, Path], None]


def ensure_model(name: str, build: Build, context: Context) -> Path:
    """The folder of the model called `name`, which is built first if it is not there."""
    folder = context.settings.model_dir / name
    if folder.is_dir():
        return folder
    context.progress("downloading_model", 0)
    work = folder.with_name(f".{name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f".{name}.lock")):
            if not folder.is_dir():
                try:
                    # An installer that was killed leaves its work behind.
                    shutil.rmtree(work, ignore_errors=True)
                    (work / "model").mkdir(parents=True)
                    build(work / "download", work / "model")
                    (work / "model").rename(folder)
                finally:
                    shutil.rmtree(work, ignore_errors=True)
    except OSError as error:
        raise cannot_install(name, error) from error
    return folder


def cannot_install(name: str, cause: object) -> GistmillError:
    return GistmillError(
        "missing_model",
        f"The model {name} is not installed and could not be downloaded ({cause}). Run "
        f"`gistmill models install {name}` where there is a network, with the same "
        "GISTMILL_MODEL_DIR.",
    )
