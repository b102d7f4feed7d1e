"""Reading a file's scanned pages side by side, and handing all its pages on in order."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from pydantic import TypeAdapter

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.printed.layout.lines import Page
from gistmill_engine.readers.printed.layout.losses import Loss
from gistmill_engine.readers.printed.ocr import Scan
from gistmill_engine.readers.printed.ocr.scanner import Scanner

_PAGE = TypeAdapter(Page)
# Each checkpoint holds every scan so far, so they are spaced out as they grow.
_PAGES_SAVED_PER_SECOND = 20


class _Checkpoint:
    """The scans that have been read, a line of JSON each, for a run that follows a stopped one."""

    def __init__(self, source: Source, context: Context) -> None:
        self._source, self._context = source, context
        rows = source.checkpoint.split("\n") if source.checkpoint else []
        self._rows = {_PAGE.validate_json(row).number: row for row in rows}
        self._saved = time.monotonic()

    def page(self, number: int) -> Page | None:
        return _PAGE.validate_json(self._rows[number]) if number in self._rows else None

    def add(self, page: Page) -> None:
        # A job has one checkpoint for each source, which its attachments cannot share.
        if self._source.depth:
            return
        self._rows[page.number] = _PAGE.dump_json(page).decode()
        if time.monotonic() - self._saved > (len(self._rows) - 1) / _PAGES_SAVED_PER_SECOND:
            self._context.keep_checkpoint(self._source, "\n".join(self._rows.values()))
            self._saved = time.monotonic()


def with_scans_read(
    pages: Iterable[Page | Loss | Scan], count: int, source: Source, context: Context
) -> Iterator[Page | Loss]:
    workers = context.settings.cores
    # The last pages share the cores that would otherwise be idle.
    last = count % workers
    scanner, checkpoint = Scanner(), _Checkpoint(source, context)
    waiting: deque[Page | Loss | Future[Page | Loss]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for page in pages:
            if isinstance(page, Scan):
                cores = workers // last if page.number > count - last else 1
                kept = checkpoint.page(page.number)
                waiting.append(kept or pool.submit(scanner.read, page, cores))
            else:
                waiting.append(page)
            # One more is drawn and queued, so that no core waits for a page to be drawn.
            if len(waiting) > workers:
                yield _finished(waiting.popleft(), checkpoint)
        yield from (_finished(page, checkpoint) for page in waiting)


def _finished(page: Page | Loss | Future[Page | Loss], checkpoint: _Checkpoint) -> Page | Loss:
    if not isinstance(page, Future):
        return page
    read = page.result()
    # What lacked a package is read again, since the package may be there by then.
    if isinstance(read, Page) and not read.missing_package:
        checkpoint.add(read)
    return read
