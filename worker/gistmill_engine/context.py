"""What the engine is given to work on, and how it reports back to whoever runs it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.engine_settings import EngineSettings

if TYPE_CHECKING:
    from gistmill_shared.schemas.chat import ChatReply, ChatRequest
    from gistmill_shared.schemas.jobs import Stage


@dataclass(frozen=True)
class Link:
    """Where a source's file is to be downloaded from, or where it came from in the end."""

    url: str
    headers: dict[str, str] = field(default_factory=dict)
    # For whoever asked for it to know it by, in a later run.
    note: str = ""
    # How many pages have sent the browser on to it.
    hops: int = 0
    # Where the rest of the file is, in order, if it comes in pieces.
    pieces: tuple[str, ...] = ()
    # A site may refuse it before this Unix time, when an advertisement would have ended.
    available_at: float = 0


@dataclass(frozen=True)
class HttpRequest:
    method: str
    url: str
    headers: dict[str, str] = field(default_factory=dict)
    body: bytes | None = None


@dataclass(frozen=True)
class HttpReply:
    status: int
    headers: list[tuple[str, str]]
    body: bytes


@dataclass(frozen=True)
class Source:
    """One of `text`, `url` and `file`, and whatever an earlier run already made of it."""

    name: str
    text: str | None = None
    title: str | None = None
    url: str | None = None
    file: Path | None = None
    # The character set that the web server declared for `file`.
    charset: str | None = None
    position: int = 0
    # How many emails it is an attachment within.
    depth: int = 0
    checkpoint: str | None = None
    document: Document | None = None
    # What was read with other options. A reader may use the parts that they do not change.
    outdated: Document | None = None
    # What the caller has named its speakers.
    speaker_names: Mapping[str, str] | None = None
    link: Link | None = None
    # Why `link` could not be downloaded.
    failure: GistmillError | None = None


class Context:
    """Runs the engine in this process and keeps nothing. A worker overrides each method."""

    # False inside another program, where nothing global may be left changed.
    owns_process = True

    def __init__(self, settings: EngineSettings, scratch: Path) -> None:
        self.settings = settings
        self._scratch = scratch

    def scratch(self) -> Path:
        """A folder for this run's own files. Whoever runs the engine removes it."""
        self._scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self._scratch

    def progress(self, stage: "Stage", fraction: float) -> None:
        """Report how far through `stage` the work is. Cheap enough to call in any loop."""

    def go_slow(self) -> None:
        """Call before work of many seconds. On the quick queue this moves the job, and raises."""

    def leave_to_download(self, sources: Sequence[Source]) -> None:
        """Call before downloading. A worker raises, and runs the job again once it has them."""

    def reply_to(self, request: HttpRequest) -> HttpReply | None:
        """None if the caller is to send it. A worker raises, and runs the job again to answer."""
        return None

    def show(self, sentences: Sequence[str]) -> None:
        """Report all the summary's sentences that have been written and checked so far."""

    def chat(self, requests: Sequence["ChatRequest"]) -> Iterator["ChatReply"]:
        """The replies of the operator's server, in order, each as it grows and then finished.

        A worker raises instead, asks the server itself, and runs the job again with the replies.
        """
        from gistmill_shared.network.chat_server import ChatServer

        return ChatServer.of(self.settings).stream(requests)

    def keep_checkpoint(self, source: Source, checkpoint: str) -> None:
        """Keep work so far. A later run finds it in `source.checkpoint`.

        A worker may raise here to let another job through, and run this one again afterwards.
        """

    def keep_document(self, source: Source, document: Document) -> None:
        """Keep what was read. A later run finds it in `source.document`."""

    def keep_derived(self, position: int, name: str, data: bytes) -> None:
        """Keep something made from a source's document, such as vectors, as long as it is kept."""

    def derived(self, position: int, name: str) -> bytes | None:
        """What any job kept under this name with the same document."""
        return None
