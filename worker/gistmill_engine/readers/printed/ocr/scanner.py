"""Reading a scanned page the right way up and in the right language."""

import shutil
from functools import cached_property

from gistmill_engine.readers.printed.layout.lines import Page
from gistmill_engine.readers.printed.layout.losses import Loss
from gistmill_engine.readers.printed.ocr import (
    Scan,
    tesseract,
)
from gistmill_engine.readers.printed.ocr.languages import (
    package_of,
    packs_for_language,
    packs_for_script,
    script_of,
)
from gistmill_engine.text.language import detect_language

# Shares of a page's letters that Tesseract is sure of: enough to stop trying, and to use at all.
_GOOD = 0.8
_USABLE = 0.55
# With fewer doubtful letters than this, it is a picture and not a page that could not be read.
_FEWEST_LETTERS = 40
_ENOUGH_TO_DETECT = 150


class Scanner:
    """Reads the pages of one file. Safe to call from several threads."""

    def __init__(self) -> None:
        # The next page is most likely in the language of the last.
        self._last_pack = "eng"

    @cached_property
    def _installed(self) -> set[str]:
        return tesseract.installed_packs()

    def read(self, scan: Scan, cores: int = 1) -> Page | Loss:
        if not shutil.which("tesseract"):
            cause = "Scanned text needs Tesseract: install tesseract-ocr."
            return Loss(scan.number, "missing_program", cause)
        try:
            return self._read(scan, cores)
        except tesseract.TesseractFailed:
            cause = "Tesseract stopped with an error. Check its installation, or scan again."
            return Loss(scan.number, "no_text", cause)

    def _read(self, scan: Scan, cores: int) -> Page | Loss:
        wanted = packs_for_language(scan.language) or [self._last_pack]
        pack, picture = self._best_of(wanted), scan.picture
        if not pack:
            return _missing(scan, wanted[0])
        reading = tesseract.recognise(picture, pack, scan.dpi, cores)
        if reading.confidence < _GOOD and (found := tesseract.orientation(picture)):
            turn, script = found
            if script != script_of(wanted[0]):
                wanted = packs_for_script(script) or wanted
            other = self._best_of(wanted) or pack
            if turn or other != pack:
                turned = picture.rotate(-turn, expand=True)
                again = tesseract.recognise(turned, other, scan.dpi, cores)
                if again.sure_letters > reading.sure_letters:
                    reading, pack, picture = again, other, turned
        height = picture.height * 72 / scan.dpi
        if reading.confidence < _USABLE:
            if reading.letters < _FEWEST_LETTERS and not scan.has_writing:
                return Page(scan.number, height, [])
            if self._installed.isdisjoint(wanted):
                return _missing(scan, wanted[0])
            cause = "The print is too unclear. Scan it at 300 dpi, or give its `language`."
            return Loss(scan.number, "no_text", cause)
        language = scan.language or detect_language(" ".join(line.text for line in reading.lines))
        right = [p for p in packs_for_language(language) if script_of(p) == script_of(pack)]
        page = Page(scan.number, height, reading.lines, scanned=True)
        if right and pack not in right:
            if right[0] in self._installed:
                pack = right[0]
                page.lines = tesseract.recognise(picture, pack, scan.dpi, cores).lines
            elif scan.language or reading.sure_letters > _ENOUGH_TO_DETECT:
                page.missing_package = package_of(right[0])
        self._last_pack = pack
        return page

    def _best_of(self, wanted: list[str]) -> str | None:
        """A language of the same script reads most letters right."""
        if wanted[0] == "eng" and tesseract.has_english():
            return "eng"
        related = packs_for_script(script_of(wanted[0]))
        return next((pack for pack in (*wanted, *related) if pack in self._installed), None)


def _missing(scan: Scan, pack: str) -> Loss:
    cause = f"Tesseract lacks the data for this {script_of(pack)} text: install {package_of(pack)}."
    return Loss(scan.number, "missing_program", cause)
