"""Every reader on real files, and web pages beside other extractors and sumy.

python -m benchmarks.documents DATA_DIR [files | articles | speed]
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import trafilatura

import gistmill
from benchmarks.features.readers import article
from benchmarks.manifest import PASSWORDS, comparable, entries_of
from benchmarks.measuring import cost, median_cpu_ms
from benchmarks.peers import newspaper_text, summa_summary, sumy_summary
from dev.arguments import run_parts
from dev.records import records
from dev.tables import print_table
from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_file
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options

_SHINGLE_WORDS = 4

# A saved page, and its article's true text.
Page = tuple[Path, str]


def _read(file: Path, reader: Any = "auto") -> Document:
    with TemporaryDirectory() as scratch:
        context = Context(EngineSettings(), Path(scratch))
        return read_file(Source(file.name, file=file), Options(reader=reader), context)


def files(data: Path) -> None:
    """The manifest's checks. Furniture counts in files of three or more pages, or of none."""
    counts: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    faults = []
    for entry in entries_of(data):
        file = entry["file"]
        for reader in ("auto", "docx2txt") if file.suffix == ".docx" else ("auto",):
            try:
                result = gistmill.summarize(
                    file, percent=30, reader=reader, password=PASSWORDS.get(file.name)
                )
            except GistmillError as error:
                faults.append((file.name, reader, f"{error.code}: {error.message}"))
                continue
            source = result.sources[0]
            text, summary = comparable(source.text or ""), comparable(result.summary)
            wanted = entry.get("must_contain", [])
            furniture = entry.get("furniture", []) if (source.pages or 3) >= 3 else []
            broken = [sentence for sentence in wanted if comparable(sentence) not in text]
            leaked = [line for line in furniture if comparable(line) in summary]
            faults += [(file.name, reader, f"not whole: {sentence}") for sentence in broken]
            faults += [(file.name, reader, f"in the summary: {line}") for line in leaked]
            counts[source.format, source.read_by].update(
                files=1,
                whole=len(wanted) - len(broken),
                wanted=len(wanted),
                leaked=len(leaked),
                furniture=len(furniture),
            )
    print_table(
        ["Format", "Reader", "Files summarized", "Sentences whole", "Furniture in the summary"],
        [
            (
                *key,
                n["files"],
                _out_of(n["whole"], n["wanted"]),
                _out_of(n["leaked"], n["furniture"]),
            )
            for key, n in sorted(counts.items())
        ],
    )
    print_table(["File", "`reader`", "Fault"], faults)


def _out_of(part: int, whole: int) -> str | None:
    return f"{part} of {whole}" if whole else None


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    starts = range(max(len(words) - _SHINGLE_WORDS + 1, 1))
    return Counter(tuple(words[start : start + _SHINGLE_WORDS]) for start in starts)


def _agreement(found: str, true: str) -> tuple[float, float, float]:
    ours, theirs = _shingles(found), _shingles(true)
    shared = (ours & theirs).total()
    return shared / ours.total(), shared / theirs.total(), 2 * shared / (ours + theirs).total()


def _our_text(file: Path, reader: str) -> str:
    try:
        return _read(file, reader).text
    except GistmillError:
        return ""


def _trafilaturas_text(file: Path, fast: bool) -> str:
    return trafilatura.extract(file.read_bytes(), fast=fast, include_comments=False) or ""


def _newspapers_text(file: Path) -> str:
    try:
        return newspaper_text(file)
    except ImportError:
        # It wants a further package for some languages.
        return ""


@contextmanager
def _saved_pages(data: Path) -> Iterator[list[Page]]:
    with TemporaryDirectory() as saved:
        pages = []
        for number, record in enumerate(records(data / "articles.jsonl.gz")):
            file = Path(saved, f"{number}.html")
            file.write_text(record["html"], "utf-8")
            pages.append((file, record["body"]))
        yield pages


def articles(data: Path) -> None:
    """Our rules were written looking at the even-numbered pages, so the odd ones are the test."""
    readers: dict[str, Callable[[Path], str]] = {
        "Gistmill": partial(_our_text, reader="auto"),
        "Gistmill, `reader=newspaper`": partial(_our_text, reader="newspaper"),
        "trafilatura": partial(_trafilaturas_text, fast=False),
        "trafilatura, `fast`": partial(_trafilaturas_text, fast=True),
        "newspaper4k": _newspapers_text,
        "Resiliparse": lambda file: article(file.read_text()),
    }
    rows = []
    with _saved_pages(data) as pages:
        for name, read in readers.items():
            agreements = (_agreement(read(file), true) for file, true in pages)
            precision, recall, f1 = zip(*agreements, strict=True)
            rows.append([name, *map(fmean, (precision, recall, f1, f1[1::2]))])
    print_table(["Reader", "Precision", "Recall", "F1", "F1, unseen half"], rows)


def speed(data: Path) -> None:
    others = sorted(file for file in data.glob("documents/*/*") if file.suffix != ".pdf")
    with _saved_pages(data) as pages:
        _time_pages(pages)
        _time_readers(others + [file for file, _ in pages[:20]])


def _time_pages(pages: list[Page]) -> None:
    summarizers: dict[str, Callable[[Path], object]] = {
        "Gistmill": lambda file: gistmill.summarize(file, sentences=3),
        "Resiliparse + summa": lambda file: summa_summary(article(file.read_text())),
        "trafilatura, `fast`, + sumy": lambda file: sumy_summary(_trafilaturas_text(file, True)),
        "newspaper4k + sumy": lambda file: sumy_summary(_newspapers_text(file)),
    }
    times = {}
    for name, summarize in summarizers.items():
        # A first pass loads each language's data.
        for _ in range(2):
            times[name] = fmean(cost(partial(summarize, file)).cpu_ms for file, _ in pages)
    print_table(
        ["Page to summary", "CPU ms a page", "Times Gistmill's"],
        [(name, time, time / times["Gistmill"]) for name, time in times.items()],
    )


def _time_readers(files: list[Path]) -> None:
    totals: defaultdict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
    for file in files:
        second = {".docx": ["docx2txt"], ".html": ["newspaper"]}.get(file.suffix, [])
        for reader in ("auto", *second):
            document = _read(file, reader)
            measured = len(document.text), median_cpu_ms(partial(_read, file, reader))
            totals[document.format, document.read_by].append(measured)
    print_table(
        ["Format", "Reader", "Files", "Characters", "CPU ms to read them all"],
        [
            (*key, len(rows), f"{sum(size for size, _ in rows):,}", sum(ms for _, ms in rows))
            for key, rows in sorted(totals.items())
        ],
    )


if __name__ == "__main__":
    run_parts(files, articles, speed)
