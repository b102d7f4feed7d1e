"""What a worker slot and its engine process say to each other."""

from dataclasses import dataclass
from pathlib import Path

from gistmill_engine.context import Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Stage


@dataclass(frozen=True)
class Task:
    """Options and documents stay JSON, as stored: only the engine process parses them."""

    sources: list[Source]
    documents: list[str | None]
    options: str
    password: str | None
    scratch: Path
    is_slow: bool


class Ready:
    """The engine has started, and has loaded what most jobs need."""


@dataclass(frozen=True)
class Progress:
    stage: Stage
    fraction: float
    # By `time.monotonic`, which the two processes share.
    at: float


@dataclass(frozen=True)
class KeepRecording:
    position: int
    file: Path


@dataclass(frozen=True)
class KeepCheckpoint:
    position: int
    checkpoint: str


@dataclass(frozen=True)
class KeepDocument:
    position: int
    document: str
    title: str | None


@dataclass(frozen=True)
class Succeeded:
    result: str
    reel: Path | None


class NeedsSlowQueue(BaseException):
    """Not an Exception, so that no reader's handler mistakes it for a damaged file."""


@dataclass(frozen=True)
class Raised:
    """A fault in the engine. The exception's own message is left out: it may quote the document."""

    kind: str
    traceback: str


class StorageFailed:
    """The disk is full, or the file store is away."""


Keep = KeepRecording | KeepCheckpoint | KeepDocument
Verdict = Succeeded | GistmillError | NeedsSlowQueue | Raised | StorageFailed
Message = Ready | Progress | Keep | Verdict
