"""PDFs: whole sentences, furniture, speed and memory, beside pdfplumber and sumy.

python -m benchmarks.pdfs DATA_DIR [quality | speed | memory]
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pypdfium2

import gistmill
from benchmarks.manifest import PASSWORDS, Entry, comparable, entries_of
from benchmarks.measuring import cost, in_new_process, median_cpu_ms, peak_mb
from benchmarks.peers import pdfplumber_text, sumy_summary
from dev.arguments import run_parts
from dev.tables import print_table
from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_file
from gistmill_engine.summary import summarize
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Result

_BEST_SETTINGS: dict[str, Any] = {"use_text_flow": True, "x_tolerance_ratio": 0.15}


def _pdfs(data: Path) -> list[Entry]:
    return [entry for entry in entries_of(data) if entry["file"].suffix == ".pdf"]


def _ours(file: Path, **options: Any) -> Result:
    return gistmill.summarize(file, password=PASSWORDS.get(file.name), **options)


def _plumbed(file: Path, **settings: Any) -> str:
    return pdfplumber_text(file, PASSWORDS.get(file.name), **settings)


def _peers_summary(file: Path) -> str:
    return sumy_summary(_plumbed(file), "luhn", 12)


def _page_count(file: Path) -> int:
    with pypdfium2.PdfDocument(file, password=PASSWORDS.get(file.name)) as pdf:
        return len(pdf)


def _our_text_and_summary(file: Path, reader: str) -> tuple[str, str]:
    result = _ours(file, reader=reader, percent=30)
    return result.sources[0].text or "", result.summary


def _peers_text_and_summary(file: Path, **settings: Any) -> tuple[str, str]:
    text = _plumbed(file, **settings)
    return text, sumy_summary(text, "luhn", "30%")


def quality(data: Path) -> None:
    readers: dict[str, Callable[[Path], tuple[str, str]]] = {
        "Gistmill": partial(_our_text_and_summary, reader="auto"),
        "Gistmill, `reader=pdfplumber`": partial(_our_text_and_summary, reader="pdfplumber"),
        "pdfplumber + sumy": _peers_text_and_summary,
        "pdfplumber, tuned, + sumy": partial(_peers_text_and_summary, **_BEST_SETTINGS),
    }
    rows = []
    for name, read in readers.items():
        whole, leaked = [], []
        for entry in _pdfs(data):
            sentences = entry.get("must_contain", [])
            furniture = entry.get("furniture", []) if _page_count(entry["file"]) > 2 else []
            if sentences or furniture:
                text, summary = map(comparable, read(entry["file"]))
                whole += [comparable(sentence) in text for sentence in sentences]
                leaked += [comparable(string) in summary for string in furniture]
        rows.append([name, f"{sum(whole)} of {len(whole)}", f"{sum(leaked)} of {len(leaked)}"])
    print_table(["Reader", "Sentences whole", "Furniture in the summary"], rows)


def speed(data: Path) -> None:
    """Files that need OCR are left out: the peer returns nothing of use for them."""
    rows: list[tuple[str, int, float, float]] = []
    for file in (entry["file"] for entry in _pdfs(data)):
        if _ours(file).sources[0].read_by == "pdfium":
            if not rows:
                _peers_summary(file)
            ours = median_cpu_ms(partial(_ours, file))
            theirs = cost(partial(_peers_summary, file)).cpu_ms
            rows.append((file.name, _page_count(file), ours, theirs))
    _, pages, our_times, their_times = zip(*rows, strict=True)
    rows.append(("All", sum(pages), sum(our_times), sum(their_times)))
    print_table(
        ["File", "Pages", "Gistmill, CPU ms", "pdfplumber + sumy, CPU ms", "Times faster"],
        [(*row, row[3] / row[2]) for row in rows],
    )


def _peak_megabytes(file: Path) -> tuple[float, float]:
    """Of the whole process, after reading alone and after summarizing too."""
    context = Context(EngineSettings(), file.parent)
    document = read_file(Source(file.name, file=file), Options(), context)
    reading = peak_mb()
    summarize([document], Options(), context)
    return reading, peak_mb()


def _repeat(paper: Path, pages: int, file: Path) -> None:
    with pypdfium2.PdfDocument(paper) as original, pypdfium2.PdfDocument.new() as pdf:
        while len(pdf) < pages:
            pdf.import_pages(original, list(range(min(len(original), pages - len(pdf)))))
        pdf.save(file)


def memory(data: Path) -> None:
    """The manifest's first paper, repeated. Each length has a process of its own."""
    rows = []
    with TemporaryDirectory() as folder:
        for pages in (20, 200, 2000):
            file = Path(folder, f"{pages}.pdf")
            _repeat(_pdfs(data)[0]["file"], pages, file)
            rows.append([pages, *in_new_process(partial(_peak_megabytes, file))])
    print_table(["Pages", "Peak MB, reading", "Peak MB, with the summary"], rows)


if __name__ == "__main__":
    run_parts(quality, speed, memory)
