"""What a worker slot and its engine process say to each other.

The engine parses strangers' files, so what it sends is JSON of a known shape, and never a pickle.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, get_args

from pydantic import TypeAdapter, with_config

from gistmill_engine.context import HttpRequest, Link, Source
from gistmill_shared.errors import Code, GistmillError
from gistmill_shared.schemas.chat import ChatRequest
from gistmill_shared.schemas.jobs import Stage


@dataclass(frozen=True)
class Task:
    """Options and documents stay JSON, as stored: only the engine process parses them."""

    sources: list[Source]
    documents: list[str | None]
    # The positions whose documents have to be read again.
    outdated: list[int]
    options: str
    password: str | None
    # As JSON, a `Replies`.
    replies: str | None
    scratch: Path
    is_slow: bool


@dataclass(frozen=True)
class TellFormat:
    """Of a file that is still arriving. The engine answers with a Format, or a Refused."""

    source: Source


@dataclass(frozen=True)
class Format:
    name: str


@dataclass(frozen=True)
class Ready:
    """The engine has started, and has loaded what most jobs need."""


@dataclass(frozen=True)
class Progress:
    stage: Stage
    fraction: float
    # By `time.monotonic`, which the two processes share.
    at: float


@dataclass(frozen=True)
class Show:
    sentences: list[str]


@dataclass(frozen=True)
class KeepCheckpoint:
    """The slot answers whether the job is to give way to another."""

    position: int
    checkpoint: str


@dataclass(frozen=True)
class KeepDocument:
    position: int
    document: str
    title: str | None
    read_with: dict[str, Any]
    is_recording: bool
    speaker_names: dict[str, str]


@dataclass(frozen=True)
@with_config(ser_json_bytes="base64", val_json_bytes="base64")
class KeepDerived:
    position: int
    name: str
    data: bytes


@dataclass(frozen=True)
class WantDerived:
    """The slot answers with the bytes, or None."""

    position: int
    name: str


@dataclass(frozen=True)
class Succeeded:
    result: str
    reel: Path | None


class Pause(BaseException):
    """The job is to be run again. Not an Exception, which a reader would take for damage."""


@dataclass
class NeedsSlowQueue(Pause):
    pass


@dataclass
class GaveWay(Pause):
    pass


@dataclass
class NeedsDownloads(Pause):
    # By the source's position.
    links: dict[int, Link]


@dataclass
@with_config(ser_json_bytes="base64", val_json_bytes="base64")
class NeedsExchange(Pause):
    key: str
    request: HttpRequest


@dataclass
class NeedsChat(Pause):
    requests: list[ChatRequest]


@dataclass(frozen=True)
class Refused:
    """A GistmillError."""

    code: Code
    message: str
    retry_after: float | None
    # For the log, as `logs.describe` gives it, if another exception was behind it.
    cause: str | None


@dataclass(frozen=True)
class Raised:
    """A fault in the engine."""

    kind: str
    cause: str


@dataclass(frozen=True)
class StorageFailed:
    """The disk is full, or the file store is away."""


Keep = KeepCheckpoint | KeepDocument | KeepDerived
Need = NeedsDownloads | NeedsExchange | NeedsChat
EngineVerdict = Succeeded | Refused | NeedsSlowQueue | GaveWay | Need | Raised | StorageFailed
Verdict = EngineVerdict | GistmillError
Message = Ready | Progress | Show | Format | WantDerived | Keep | EngineVerdict

_KINDS = get_args(Message)


def encode(message: Message) -> bytes:
    index = _KINDS.index(type(message))
    return bytes([index]) + _adapter(index).dump_json(message)


def decode(data: bytes) -> Message:
    """Raises ValueError for anything else."""
    if not data or data[0] >= len(_KINDS):
        raise ValueError("Not a message")
    return _adapter(data[0]).validate_json(data[1:])


@cache
def _adapter(index: int) -> TypeAdapter[Message]:
    return TypeAdapter(_KINDS[index])
