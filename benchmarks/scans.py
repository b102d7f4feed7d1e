"""Character errors on scans, beside Tesseract alone.

python -m benchmarks.scans DATA_DIR

Pages of real PDFs are photographed, clean and worn, and read back. The truth is each page's text.
"""

import difflib
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter

import gistmill
from benchmarks.features.readers import scanned_pdf
from benchmarks.manifest import comparable
from benchmarks.measuring import cost
from dev.arguments import data_parser
from dev.tables import print_table

_PAGES = {"mapreduce": 0, "paxos_simple": 4, "redbook": 6, "latex_multicolumn": 0, "raft": 9}


def _worn(picture: Image.Image) -> Image.Image:
    turned = picture.rotate(0.4, Image.Resampling.BICUBIC, fillcolor=255)
    tones = 30 + 0.8 * np.asarray(turned.filter(ImageFilter.GaussianBlur(0.7)))
    noisy = np.random.default_rng(0).normal(tones, 8)
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


def _scans(original: Path, number: int, folder: Path) -> Iterator[tuple[str, Path, str]]:
    """Each kind of scan of one page, and what the page says."""
    file = folder / "page.pdf"
    with pypdfium2.PdfDocument(original) as whole, pypdfium2.PdfDocument.new() as pdf:
        pdf.import_pages(whole, [number])
        pdf.save(file)
        picture = pdf[0].render(200 / 72, grayscale=True).to_pil()
    truth = _ours(file)
    for kind, shown in (("clean", picture), ("worn", _worn(picture))):
        shown.save(file, dpi=(200, 200))
        yield kind, file, truth


def _ours(file: Path) -> str:
    return gistmill.summarize(file).sources[0].text or ""


def _errors(found: str, truth: str) -> int:
    """The characters of words that differ, where they differ. Text out of order counts twice."""
    ours, true = (re.sub(r"(?<=\w)- ?", "", comparable(own)).split() for own in (found, truth))
    errors = 0
    for kind, a, b, c, d in difflib.SequenceMatcher(None, ours, true, False).get_opcodes():
        if kind != "equal":
            one, other = " ".join(ours[a:b]), " ".join(true[c:d])
            alike = difflib.SequenceMatcher(None, one, other, False).get_matching_blocks()
            errors += max(len(one), len(other)) - sum(block.size for block in alike)
    return errors


def main(data: Path) -> None:
    rows = []
    with TemporaryDirectory() as folder:
        for name, number in _PAGES.items():
            for kind, file, truth in _scans(
                data / f"documents/pdf/{name}.pdf", number, Path(folder)
            ):
                runs = [cost(partial(read, file)) for read in (_ours, scanned_pdf)]
                errors = [_errors(run.value, truth) for run in runs]
                rows.append([f"{name}, {kind}", len(truth), *errors, *(r.wall_ms for r in runs)])
    rows.append(["All", *map(sum, list(zip(*rows, strict=True))[1:])])
    header = ["Page", "Characters", "Errors", "Tesseract's errors", "ms", "Tesseract's ms"]
    print_table(header, rows)


if __name__ == "__main__":
    main(data_parser().parse_args().data)
