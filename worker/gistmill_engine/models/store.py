"""The model folder: each model is built once, under a lock, and appears whole or not at all."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from gistmill_engine.context import Context
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.results import Notice

# Given a folder for downloads and the model's own empty folder, fills the second.
Build = Callable[[Path, Path], None]

# After a failure, jobs that can do without a model do not try for it for this long.
_SECONDS_BETWEEN_TRIES = 900


def ensure_model(name: str, build: Build, context: Context, *, is_optional: bool = False) -> Path:
    """The folder of the model called `name`, which is built first if it is not there.

    A job that can carry on without it says `is_optional`, and catches `missing_model`. That then
    comes at once if any process has lately failed to install the model.
    """
    folder = context.settings.model_dir / name
    if folder.is_dir():
        return folder
    failure = folder.with_name(f".{name}.failed")
    if is_optional:
        _raise_recent_failure(failure, name)
        context.go_slow()
    context.progress("downloading_model", 0)
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f".{name}.lock")):
            if not folder.is_dir():
                if is_optional:
                    _raise_recent_failure(failure, name)
                _install(folder, build, failure)
    except OSError as error:
        raise cannot_install(name, error) from error
    return folder


def carrying_on(error: GistmillError, consequence: str) -> Notice:
    """The warning for a job that does without a model. Raises any other kind of error again."""
    if error.code != "missing_model":
        raise error
    return Notice(code="missing_model", message=f"{consequence} {error.message}")


def _install(folder: Path, build: Build, failure: Path) -> None:
    work = folder.with_name(f".{folder.name}.partial")
    try:
        # An installer that was killed leaves its work behind.
        shutil.rmtree(work, ignore_errors=True)
        (work / "model").mkdir(parents=True)
        build(work / "download", work / "model")
        (work / "model").rename(folder)
    except OSError as error:
        failure.write_text(str(error), encoding="utf-8")
        raise
    finally:
        shutil.rmtree(work, ignore_errors=True)
    failure.unlink(missing_ok=True)


def _raise_recent_failure(failure: Path, name: str) -> None:
    with suppress(OSError):
        if abs(time.time() - failure.stat().st_mtime) < _SECONDS_BETWEEN_TRIES:
            raise cannot_install(name, failure.read_text(encoding="utf-8"))


def cannot_install(name: str, cause: object) -> GistmillError:
    return GistmillError(
        "missing_model",
        f"The model {name} is not installed and could not be downloaded ({cause}). Run "
        f"`gistmill models install {name}` where there is a network, with the same "
        "GISTMILL_MODEL_DIR.",
    )
