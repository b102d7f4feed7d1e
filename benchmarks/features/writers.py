"""Saving paragraphs, or rows of reviews, in each format."""

import csv
import json
import mailbox
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

import docx
import pptx
import pypdfium2
import srt
import webvtt

from benchmarks.features.readers import SCAN_DPI

_CUE_WORDS, _CUE_SECONDS = 8, 3
_SLIDE_PARAGRAPHS = 4
_SENDERS = ("Editor", "Reporter", "Reader")


def _text(file: Path, paragraphs: Sequence[str]) -> None:
    file.write_text("\n\n".join(paragraphs))


def _markdown(file: Path, paragraphs: Sequence[str]) -> None:
    marked = [
        f"## Part {number // 10 + 1}\n\n**Update:** {text}" if number % 10 == 0 else text
        for number, text in enumerate(paragraphs)
    ]
    _text(file, ["# News", *marked])


def _email(file: Path, paragraphs: Sequence[str], subtype: str = "plain") -> None:
    message = EmailMessage()
    message["From"], message["Subject"] = "news@example.com", "News"
    message.set_content("\n\n".join(paragraphs), subtype, cte="quoted-printable")
    if subtype == "html":
        message.make_related()
    file.write_bytes(bytes(message))


def _posts(paragraphs: Sequence[str], size: int) -> Iterator[tuple[str, datetime, str]]:
    """Senders, times and texts."""
    for number, start in enumerate(range(0, len(paragraphs), size)):
        sent = datetime(2024, 3, 14, 9, tzinfo=UTC) + timedelta(minutes=number)
        yield _SENDERS[number % 3], sent, "\n\n".join(paragraphs[start : start + size])


def _mbox(file: Path, paragraphs: Sequence[str]) -> None:
    with closing(mailbox.mbox(file)) as box:
        for sender, sent, text in _posts(paragraphs, 4):
            message = EmailMessage()
            message["From"], message["Date"] = f"{sender} <{sender}@example.com>", sent
            message["Subject"] = "Re: News"
            message.set_content(text, cte="quoted-printable")
            box.add(message)


def _whatsapp(file: Path, paragraphs: Sequence[str]) -> None:
    posts = _posts(paragraphs, 1)
    file.write_text("".join(f"{at:%d/%m/%Y, %H:%M} - {who}: {text}\n" for who, at, text in posts))


def _docx(file: Path, paragraphs: Sequence[str]) -> None:
    document = docx.Document()
    for text in paragraphs:
        document.add_paragraph(text)
    document.save(str(file))


def _pptx(file: Path, paragraphs: Sequence[str]) -> None:
    deck = pptx.Presentation()
    for start in range(0, len(paragraphs), _SLIDE_PARAGRAPHS):
        title, body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders
        title.text, body.text = "News", "\n".join(paragraphs[start : start + _SLIDE_PARAGRAPHS])
    deck.save(str(file))


def _subtitles(file: Path, paragraphs: Sequence[str]) -> None:
    words, step = " ".join(paragraphs).split(), timedelta(seconds=_CUE_SECONDS)
    lines = [" ".join(words[at : at + _CUE_WORDS]) for at in range(0, len(words), _CUE_WORDS)]
    cues = (srt.Subtitle(n, n * step, (n + 1) * step, line) for n, line in enumerate(lines))
    file.write_text(srt.compose(cues))
    if file.suffix == ".vtt":
        file.write_text(webvtt.from_srt(str(file)).content)


def _table(file: Path, reviews: Sequence[str]) -> None:
    rows = [{"id": number, "text": text} for number, text in enumerate(reviews, 1)]
    with file.open("w", newline="") as output:
        if file.suffix == ".json":
            json.dump(rows, output)
        elif file.suffix == ".jsonl":
            output.writelines(f"{json.dumps(row)}\n" for row in rows)
        else:
            table = csv.DictWriter(
                output, rows[0], delimiter="," if file.suffix == ".csv" else "\t"
            )
            table.writeheader()
            table.writerows(rows)


WRITERS: dict[str, Callable[[Path, Sequence[str]], None]] = {
    "txt": _text,
    "md": _markdown,
    "html": _text,
    "eml": _email,
    "mbox": _mbox,
    "whatsapp.txt": _whatsapp,
    "mhtml": lambda file, page: _email(file, page, "html"),
    "docx": _docx,
    "pptx": _pptx,
    "srt": _subtitles,
    "vtt": _subtitles,
    **dict.fromkeys(("csv", "tsv", "json", "jsonl"), _table),
}
_BY_LIBREOFFICE = {
    **dict.fromkeys(("odt", "rtf", "doc", "epub", "pdf"), "docx"),
    **dict.fromkeys(("odp", "ppt"), "pptx"),
    **dict.fromkeys(("xlsx", "ods"), "csv"),
}
# The formats that are made from a file in another.
ORIGINALS = _BY_LIBREOFFICE | dict.fromkeys(("png", "jpeg", "tiff", "scan.pdf"), "pdf")


def convert(originals: Sequence[Path], ending: str) -> list[Path]:
    """Each is saved beside its original, and those have one folder."""
    files, folder = [file.with_suffix(f".{ending}") for file in originals], originals[0].parent
    if ending in _BY_LIBREOFFICE:
        # With a profile of its own, it neither reads the user's nor joins a window that is open.
        command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless"]
        command += ["--infilter=CSV:44,34,UTF-8"] if ORIGINALS[ending] == "csv" else []
        command += ["--convert-to", ending, "--outdir", str(folder), *map(str, originals)]
        subprocess.run(command, check=True, capture_output=True)
    else:
        for original, file in zip(originals, files, strict=True):
            _scan(original, file)
    return files


def _scan(original: Path, file: Path) -> None:
    with pypdfium2.PdfDocument(original) as pdf:
        first, *others = (page.render(SCAN_DPI / 72, grayscale=True).to_pil() for page in pdf)
        pages = {"save_all": True, "append_images": others} if others else {}
        first.save(file, dpi=(SCAN_DPI, SCAN_DPI), **pages)
