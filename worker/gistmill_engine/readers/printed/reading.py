"""What PDFs and scans share: their pages, read or still to be read, become a Document."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain

from gistmill_engine.context import Context, Source
from gistmill_engine.readers.limits import check_length, too_large
from gistmill_engine.readers.printed.layout.assembly import lay_out
from gistmill_engine.readers.printed.layout.lines import Page
from gistmill_engine.readers.printed.layout.losses import Loss, report, report_partial
from gistmill_engine.readers.printed.ocr import Scan
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.results import Notice


def read_pages(
    pages: Iterable[Page | Loss | Scan],
    count: int,
    metadata: Mapping[str, str],
    source: Source,
    context: Context,
    *,
    format: str,
    read_by: str,
) -> Document:
    """`read_by` is what found the text of the pages that are not scans."""
    name, settings = source.name, context.settings
    if count > settings.max_pages:
        raise too_large(name, f"has over {settings.max_pages:,} pages", "max_pages")
    losses: list[Loss] = []
    partial: list[int] = []
    readers: list[str] = []
    missing: Counter[str] = Counter()

    def legible() -> Iterator[Page]:
        characters = 0
        for page in _all_read(iter(pages), count, source, context):
            context.progress("reading", page.number / count)
            if isinstance(page, Loss):
                losses.append(page)
                continue
            if page.is_partial:
                partial.append(page.number)
            if page.lines:
                readers.append("tesseract" if page.scanned else read_by)
                missing.update(filter(None, [page.missing_package]))
                characters += sum([len(line.text) for line in page.lines])
                check_length(characters, name, settings)
                yield page

    document = lay_out(legible(), metadata, name=name, format=format, read_by=read_by)
    document.warnings = report(losses, len(readers), name) + report_partial(partial, name)
    for package, _ in missing.most_common(1):
        message = (
            f"{name} was read as a related language, so letters may be wrong: install {package}."
        )
        document.warnings.append(Notice(code="missing_ocr_language", message=message))
    document.read_by = "+".join(sorted(set(readers))) or read_by
    document.page_count = count
    return document


def _all_read(
    pages: Iterator[Page | Loss | Scan], count: int, source: Source, context: Context
) -> Iterator[Page | Loss]:
    for page in pages:
        if isinstance(page, Scan):
            context.go_slow()
            from gistmill_engine.readers.printed.ocr.batch import with_scans_read

            yield from with_scans_read(chain([page], pages), count, source, context)
        else:
            yield page
