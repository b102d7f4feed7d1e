"""Reading a file's scanned pages side by side, and handing all its pages on in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from gistmill_engine.context import Context
from gistmill_engine.cores import usable_cores
from gistmill_engine.readers.ocr.scanner import Scan, Scanner
from gistmill_engine.readers.pages.lines import Page
from gistmill_engine.readers.pages.losses import Loss


def with_scans_read(pages: Iterable[Page | Loss | Scan], context: Context) -> Iterator[Page | Loss]:
    workers = usable_cores(context.settings)
    scanner = Scanner()
    waiting: deque[Page | Loss | Future[Page | Loss]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for page in pages:
            if isinstance(page, Scan):
                context.go_slow()
                waiting.append(pool.submit(scanner.read, page))
            else:
                waiting.append(page)
            if len(waiting) >= workers:
                yield _finished(waiting.popleft())
        yield from map(_finished, waiting)


def _finished(page: Page | Loss | Future[Page | Loss]) -> Page | Loss:
    return page.result() if isinstance(page, Future) else page
