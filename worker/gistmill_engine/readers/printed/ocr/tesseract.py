"""Running Tesseract on one picture."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from statistics import median
from tempfile import TemporaryFile

from lxml import etree
from PIL import Image

from gistmill_engine.patterns import lazy
from gistmill_engine.programs import running
from gistmill_engine.readers.printed.layout.lines import Line, line_of, rejoined
from gistmill_engine.readers.printed.layout.spelling import closed_up
from gistmill_engine.readers.printed.ocr.languages import script_of
from gistmill_engine.readers.printed.ocr.strips import Strip, strips_of

_SECONDS_A_PAGE = 300
_SURE = 70
_DARK = 110
# These lose or change Western digits: Hindi reads 1949 as 949.
_WEAK_AT_DIGITS = ("hin", "mar", "nep", "san")
_NUMBER = lazy(r"[\W\d]+")
_WORDS = ".//span[@class='ocrx_word']"
_LINE_CLASSES = ("ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat")


class TesseractFailed(Exception):
    """It crashed, or ran out of time."""


@dataclass(frozen=True)
class Recognized:
    """The lines that Tesseract could make out, in points, and how much else it saw."""

    lines: list[Line]
    sure_letters: int
    letters: int

    @property
    def confidence(self) -> float:
        return self.sure_letters / max(self.letters, 1)


def installed_packs() -> set[str]:
    return set(_run(["--list-langs"]).decode().splitlines()[1:])


@cache
def has_english() -> bool:
    """Asked once, so that most scans need not wait for the list."""
    return "eng" in installed_packs()


def orientation(picture: Image.Image) -> tuple[int, str] | None:
    """The degrees to turn it clockwise and the script, if there is enough text to tell."""
    try:
        report = _run(["--psm", "0", "-c", "min_characters_to_try=10"], picture).decode()
    except TesseractFailed:
        return None
    found = re.search(r"Rotate: (\d+).*Script: (\w+)", report, re.DOTALL)
    return (int(found[1]), found[2]) if found else None


def recognise(picture: Image.Image, pack: str, dpi: float, cores: int = 1) -> Recognized:
    strips = strips_of(picture, dpi, cores)
    with ThreadPoolExecutor(len(strips)) as pool:
        read = list(pool.map(lambda strip: _read_strip(strip, pack), strips))
    lines = rejoined([line for own in read for line in own.lines])
    _even_out_sizes(lines)
    sure_letters, letters = sum(own.sure_letters for own in read), sum(own.letters for own in read)
    return Recognized(lines, sure_letters, letters)


def _read_strip(strip: Strip, pack: str) -> Recognized:
    picture, dpi = strip.picture, strip.dpi
    # English words turn up in every script, but beside Arabic it spoils more than it mends.
    mixed = script_of(pack) not in ("Latin", "Arabic") and has_english()
    # It reads each doubtful line again as white on black, which is wasted where nothing is dark.
    has_dark_ground = any(picture.reduce(max(round(dpi / 12), 1)).histogram()[:_DARK])
    inverting = ("-c", f"tessedit_do_invert={has_dark_ground:d}")
    page = _hocr(picture, f"{pack}+eng" if mixed else pack, dpi, *inverting)
    if pack in _WEAK_AT_DIGITS and mixed:
        _read_numbers_again(page, picture, dpi)
    lines: list[Line] = []
    sure_letters = letters = 0
    for paragraph in page.iterfind(".//p"):
        rows = [row for row in paragraph if row.get("class") in _LINE_CLASSES]
        words = [(row, word, len(_text(word))) for row in rows for word in row]
        seen = sum(length for _, _, length in words)
        sure = sum(
            length
            for row, word, length in words
            if _numbers(word, "x_wconf")[0] >= _SURE and _is_level(row)
        )
        sure_letters, letters = sure_letters + sure, letters + seen
        if 2 * sure > seen:
            size = median(_numbers(row, "x_size")[0] for row in rows)
            lines += filter(None, (_line(row, strip, size, 72 / dpi) for row in rows))
    return Recognized(lines, sure_letters, letters)


def _hocr(picture: Image.Image, packs: str, dpi: float, *options: str) -> etree._Element:
    arguments = ["-l", packs, "--dpi", str(round(dpi)), *options]
    output = _run([*arguments, "-c", "tessedit_create_hocr=1"], picture)
    return etree.fromstring(output, etree.HTMLParser(encoding="utf-8"))


def _read_numbers_again(page: etree._Element, picture: Image.Image, dpi: float) -> None:
    """Copy each number to a row of its own on a new sheet, and read that as English."""
    numbers = []
    for word in page.iterfind(_WORDS):
        if _NUMBER.fullmatch(_text(word)) and re.search("[0-9]", _text(word)):
            left, top, right, bottom = _numbers(word, "bbox")
            # A digit that was lost is outside the word's box, but short of its neighbours.
            before, after = word.getprevious(), word.getnext()
            reach = bottom - top
            left = max(left - reach, 0 if before is None else _numbers(before, "bbox")[2] + 2)
            right = min(
                right + reach, picture.width if after is None else _numbers(after, "bbox")[0] - 2
            )
            if left < right:
                box = (left, max(top - 4, 0), right, min(bottom + 4, picture.height))
                numbers.append((word, picture.crop(box)))
    if not numbers:
        return
    step = 2 * max(cutting.height for _, cutting in numbers)
    del numbers[30_000 // step :]
    width = max(cutting.width for _, cutting in numbers)
    sheet = Image.new("L", (width + step, step * len(numbers)), 255)
    for index, (_, cutting) in enumerate(numbers):
        sheet.paste(cutting, (step // 2, step * index + step // 4))
    for again in _hocr(sheet, "eng", dpi, "--psm", "6").iterfind(_WORDS):
        _, top, _, bottom = _numbers(again, "bbox")
        word = numbers[int((top + bottom) / 2 // step)][0]
        digits = sum(map(str.isdigit, _text(again)))
        if digits >= sum(map(str.isdigit, _text(word))) and _numbers(again, "x_wconf")[0] >= _SURE:
            word.text = _text(again)


def _is_level(row: etree._Element) -> bool:
    """Tesseract can read a line that runs up or down the page, but then misplaces it."""
    left, top, right, bottom = _numbers(row, "bbox")
    return not _numbers(row, "textangle") and bottom - top < 3 * (right - left)


def _line(row: etree._Element, strip: Strip, size: float, scale: float) -> Line | None:
    left, _, right, bottom = _numbers(row, "bbox")
    slope, offset = _numbers(row, "baseline") or (0, 0)
    x, y = strip.left, strip.top + bottom + offset + slope * (right - left) / 2
    words = [
        Line(text, (x + box[0]) * scale, (x + box[2]) * scale, y * scale, max(size * scale, 2))
        for word in row
        if (text := _text(word)) and (box := _numbers(word, "bbox"))
    ]
    if not words:
        return None
    line = line_of(words)
    line.text = line.text if line.cells else closed_up(line.text)
    return line


def _even_out_sizes(lines: list[Line]) -> None:
    """Sizes are estimates, which vary with the letters that a line happens to have."""
    sizes = [line.size for line in lines for _ in line.text[::10]]
    usual = median(sizes) if sizes else 0
    for line in lines:
        if 0.87 * usual < line.size < 1.2 * usual:
            line.size = usual


def _text(word: etree._Element) -> str:
    return "".join(word.itertext()).strip(" \n\u200e\u200f")


def _numbers(element: etree._Element, name: str) -> list[float]:
    found = re.search(rf"\b{name} ([^;]+)", element.get("title", ""))
    return [float(number) for number in found[1].split()] if found else []


def _run(arguments: list[str], picture: Image.Image | None = None) -> bytes:
    # Pages are read side by side, which is faster than Tesseract's own threads.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    # It reads a pipe a byte at a time. A file with no name is quick, and cannot be left behind.
    with TemporaryFile() as pixels:
        if picture:
            picture.save(pixels, "PPM")
            pixels.seek(0)
            arguments = ["/dev/stdin", "-", *arguments]
        with running(["tesseract", *arguments], env=environment, stdin=pixels, **pipes) as process:
            try:
                output, _ = process.communicate(timeout=_SECONDS_A_PAGE)
            except subprocess.TimeoutExpired:
                raise TesseractFailed from None
    if process.returncode:
        raise TesseractFailed
    return output
