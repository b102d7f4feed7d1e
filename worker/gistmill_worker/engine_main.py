"""The engine process: it runs one task after another, and keeps its models loaded."""

import errno
import faulthandler
import logging
import os
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from multiprocessing.connection import Connection
from pathlib import Path
from typing import cast

from gistmill_engine import pipeline
from gistmill_engine.context import Context, HttpReply, HttpRequest, Source
from gistmill_engine.programs import die_with_parent
from gistmill_shared.errors import GistmillError
from gistmill_shared.garbage_collection import spare_collections
from gistmill_shared.logs import describe
from gistmill_shared.schemas.chat import ChatReply, ChatRequest
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.jobs import Stage
from gistmill_shared.schemas.options import Options
from gistmill_worker import messages
from gistmill_worker.replies import Failure, Replies

_PROGRESS_SECONDS = 0.2
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_WARM_UP = "The dam opened on Monday. It powers two towns. Farmers were pleased with the prices."


class _ReportingContext(Context):
    def __init__(self, settings: EngineSettings, task: messages.Task, slot: Connection) -> None:
        super().__init__(settings, task.scratch)
        self._is_slow = task.is_slow
        self._slot = slot
        self._stage: Stage | None = None
        self._reported = 0.0
        self._stored_replies = task.replies
        self._exchanges: Counter[str] = Counter()

    @cached_property
    def _replies(self) -> Replies:
        return Replies.stored_as(self._stored_replies)

    def progress(self, stage: Stage, fraction: float) -> None:
        if stage != self._stage or time.monotonic() - self._reported > _PROGRESS_SECONDS:
            self._stage, self._reported = stage, time.monotonic()
            self._send(messages.Progress(stage, float(fraction), self._reported))

    def go_slow(self) -> None:
        if not self._is_slow:
            raise messages.NeedsSlowQueue

    def show(self, sentences: Sequence[str]) -> None:
        self._send(messages.Show([storable(sentence) for sentence in sentences]))

    def leave_to_download(self, sources: Sequence[Source]) -> None:
        raise messages.NeedsDownloads({own.position: own.link for own in sources if own.link})

    def reply_to(self, request: HttpRequest) -> HttpReply:
        # Not by its query or its body, which may hold the time or a random number.
        place = f"{request.method} {request.url.partition('?')[0]}"
        self._exchanges[place] += 1
        key = f"{self._exchanges[place]} {place}"
        reply = self._replies.exchanges.get(key)
        if isinstance(reply, Failure):
            raise reply.error()
        if reply is None:
            raise messages.NeedsExchange(key, request)
        return reply

    def chat(self, requests: Sequence[ChatRequest]) -> Iterator[ChatReply]:
        known = {reply.request: reply for reply in self._replies.chats}
        yield from (known[request] for request in requests if request in known)
        finished = {request for request, reply in known.items() if reply.finish}
        if open_ones := [own for own in dict.fromkeys(requests) if own not in finished]:
            raise messages.NeedsChat(open_ones)

    def keep_checkpoint(self, source: Source, checkpoint: str) -> None:
        self._send(messages.KeepCheckpoint(source.position, checkpoint))
        if self._slot.recv():
            raise messages.GaveWay

    def keep_document(self, source: Source, document: Document) -> None:
        stored, is_recording = document.model_dump_json(), bool(document.media_type)
        # Pasted subtitles would otherwise be listed by their first time codes.
        title = document.title or (document.text[:1000] if source.text else None)
        names = dict(source.speaker_names or {})
        self._send(
            messages.KeepDocument(
                source.position, stored, title, document.read_with, is_recording, names
            )
        )

    def keep_derived(self, position: int, name: str, data: bytes) -> None:
        self._send(messages.KeepDerived(position, name, data))

    def derived(self, position: int, name: str) -> bytes | None:
        self._send(messages.WantDerived(position, name))
        data: bytes | None = self._slot.recv()
        return data

    def _send(self, message: messages.Message) -> None:
        self._slot.send_bytes(messages.encode(message))


def _sources(task: messages.Task) -> Iterator[Source]:
    failures = Replies.stored_as(task.replies).failed_downloads if task.replies else {}
    for source, stored in zip(task.sources, task.documents, strict=True):
        document = Document.model_validate_json(stored) if stored else None
        if failure := failures.get(source.position):
            source = replace(source, file=None, link=failure.link, failure=failure.error())
        if source.position in task.outdated:
            yield replace(source, outdated=document)
        else:
            yield replace(source, document=document) if document else source


def _summarize(task: messages.Task, context: Context) -> messages.Succeeded:
    options = Options.model_validate_json(task.options)
    options = options.model_copy(update={"password": task.password})
    outcome = pipeline.run(list(_sources(task)), options, context)
    return messages.Succeeded(outcome.result.model_dump_json(), outcome.reel)


def _format_of(source: Source) -> messages.Format:
    from gistmill_engine.readers.detection import format_of

    assert source.file
    return messages.Format(format_of(source.file, source.name, charset=source.charset))


def _answer(
    task: messages.Task | messages.TellFormat, settings: EngineSettings, slot: Connection
) -> messages.Message:
    try:
        if isinstance(task, messages.TellFormat):
            return _format_of(task.source)
        return _summarize(task, _ReportingContext(settings, task, slot))
    except messages.Pause as verdict:
        return cast(messages.EngineVerdict, verdict)
    except GistmillError as error:
        cause = storable(describe(error)) if error.__cause__ or error.__context__ else None
        return messages.Refused(error.code, storable(error.message), error.retry_after, cause)
    except MemoryError:
        message = "The job needs more memory than its worker has."
        return messages.Refused("too_large", message, None, None)
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            return messages.StorageFailed()
        return messages.Raised(type(error).__name__, storable(describe(error)))


def main() -> None:
    die_with_parent()
    os.umask(0o077)
    faulthandler.enable()
    # Parsers quote the document in their warnings.
    logging.disable()
    with Connection(int(sys.argv[1])) as slot, suppress(EOFError, ConnectionError):
        settings: EngineSettings = slot.recv()
        pipeline.run([Source("warm-up", text=_WARM_UP)], Options(), Context(settings, Path()))
        spare_collections()
        slot.send_bytes(messages.encode(messages.Ready()))
        while True:
            slot.send_bytes(messages.encode(_answer(slot.recv(), settings, slot)))


if __name__ == "__main__":
    main()
