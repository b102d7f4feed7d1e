"""The fastest way found on PyPI to get the text out of each kind of file.

Each imports only what it uses, for a fair cold start.
"""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.peers import whisper_segments

CORES = len(os.sched_getaffinity(0))
SCAN_DPI = 200


def unwrapped(lines: Iterable[str]) -> str:
    """summa takes every line break for the end of a sentence."""
    return " ".join(" ".join(lines).split())


def article(html: str) -> str:
    from resiliparse.extract.html2text import extract_plain_text

    return str(extract_plain_text(html, main_content=True, alt_texts=False, list_bullets=False))


def markdown(file: Path) -> str:
    import pyromark

    return article(pyromark.html(file.read_text()))


def mime(file: Path) -> str:
    import email.policy

    message = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
    body: Any = message.get_body(("plain", "html"))
    text = str(body.get_content())
    return article(text) if body.get_content_subtype() == "html" else text


def mbox(file: Path) -> str:
    import mailbox

    bodies: list[Any] = [message.get_payload(decode=True) for message in mailbox.mbox(file)]
    return b"\n".join(bodies).decode()


def chat(file: Path) -> str:
    import re

    return re.sub(r"(?m)^[\d/, :]+ - [^:]+: ", "", file.read_text())


def office(file: Path) -> str:
    from office_oxide import Document

    return str(Document.open(file).plain_text())


def docx2txt(file: Path) -> str:
    from docx2txt import process

    return str(process(file))


def zipped_xml(file: Path) -> str:
    """The paragraphs of an OpenDocument file or an EPUB."""
    from zipfile import ZipFile

    from lxml import etree

    with ZipFile(file) as package:
        names = [name for name in package.namelist() if name.endswith(("content.xml", "html"))]
        parts = [etree.fromstring(package.read(name)) for name in names]
    return "\n".join("".join(p.itertext()) for part in parts for p in part.iter("{*}p"))


def rtf(file: Path) -> str:
    import anydoc

    blocks = anydoc.to_document(file.read_bytes()).blocks
    return "\n".join("".join(run.text or "" for run in block.content or []) for block in blocks)


def pdf(file: Path) -> str:
    from pypdfium2 import PdfDocument

    with PdfDocument(file) as pages:
        return unwrapped(page.get_textpage().get_text_range() for page in pages)


def picture(file: Path) -> str:
    import subprocess

    # Its own threads only slow it down.
    variables = os.environ | {"OMP_THREAD_LIMIT": "1"}
    command = ["tesseract", str(file), "-", "--dpi", str(SCAN_DPI)]
    done = subprocess.run(command, env=variables, check=True, capture_output=True, text=True)
    return unwrapped([done.stdout])


def scanned_pdf(file: Path) -> str:
    from tempfile import TemporaryDirectory

    from pypdfium2 import PdfDocument

    texts = []
    with PdfDocument(file) as pages, TemporaryDirectory() as folder:
        for page in pages:
            drawn = Path(folder, "page.pgm")
            page.render(SCAN_DPI / 72, grayscale=True).to_pil().save(drawn)
            texts.append(picture(drawn))
    return " ".join(texts)


def srt_cues(file: Path) -> list[Any]:
    import srt

    return list(srt.parse(file.read_text()))


def vtt_cues(file: Path) -> Any:
    import webvtt

    return webvtt.read(str(file))


def delimited(file: Path) -> str:
    import csv

    with file.open(newline="") as lines:
        rows = csv.DictReader(lines, dialect="excel-tab" if file.suffix == ".tsv" else "excel")
        return "\n".join(row["text"] for row in rows)


def json_rows(file: Path) -> str:
    import json

    content = file.read_bytes()
    rows = json.loads(content) if file.suffix == ".json" else map(json.loads, content.splitlines())
    return "\n".join(row["text"] for row in rows)


def spreadsheet(file: Path) -> str:
    from python_calamine import CalamineWorkbook

    header, *rows = CalamineWorkbook.from_path(file).get_sheet_by_index(0).to_python()
    column = header.index("text")
    return "\n".join(str(row[column]) for row in rows)


def segments(file: Path) -> list[Any]:
    return whisper_segments(file, os.environ["PEER_WHISPER"], CORES)


@cache
def _vosk_model() -> Any:
    import vosk

    vosk.SetLogLevel(-1)
    return vosk.Model(os.environ["PEER_VOSK"])


def vosk_transcript(file: Path) -> str:
    import json
    import subprocess

    from vosk import KaldiRecognizer

    decode = ["ffmpeg", "-v", "error", "-i", str(file), "-ar", "16000", "-ac", "1", "-f", "s16le"]
    sound = subprocess.check_output([*decode, "-"], stdin=subprocess.DEVNULL)
    recognizer = KaldiRecognizer(_vosk_model(), 16_000)
    recognizer.SetWords(True)
    utterances = [
        recognizer.Result()
        for start in range(0, len(sound), 8000)
        if recognizer.AcceptWaveform(sound[start : start + 8000])
    ]
    return "\n".join(json.loads(said)["text"] for said in (*utterances, recognizer.FinalResult()))
