"""The usual way to summarize each kind of file with other tools.

python -m benchmarks.recipes RECIPE FILE. Each imports only what it uses, for a fair cold start.
"""

import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any


def pdf_text(file: Path, password: str | None = None, **settings: Any) -> str:
    import pdfplumber

    texts = []
    with pdfplumber.open(file, password=password) as pdf:
        for page in pdf.pages:
            texts.append(page.extract_text(**settings))
            page.close()
    return "\n".join(texts)


def page_text(file: Path) -> str:
    from newspaper import Article

    # With no address it has nothing to fetch.
    article = Article("", fetch_images=False)
    article.html = file.read_text("utf-8")
    return str(article.parse().text)


def _docx_text(file: Path) -> str:
    import docx2txt

    return str(docx2txt.process(file))


@cache
def whisper_base() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from faster_whisper import WhisperModel

    folder = os.environ["PEER_WHISPER_FOLDER"]
    return WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=os.cpu_count())


def transcript(file: Path) -> str:
    segments, _ = whisper_base().transcribe(
        str(file), beam_size=1, vad_filter=True, word_timestamps=True
    )
    return "".join(segment.text for segment in segments)


def _then_sumy(read: Callable[[Path], str]) -> Callable[[Path], object]:
    def recipe(file: Path) -> object:
        from benchmarks.peers import sumy_summary

        return sumy_summary(read(file), "luhn", 12)

    return recipe


def _summa(file: Path) -> object:
    from summa.summarizer import summarize

    return summarize(file.read_text())


RECIPES = {
    "summa": _summa,
    "sumy": _then_sumy(Path.read_text),
    "pdfplumber + sumy": _then_sumy(pdf_text),
    "newspaper + sumy": _then_sumy(page_text),
    "docx2txt + sumy": _then_sumy(_docx_text),
    "faster-whisper + sumy": _then_sumy(transcript),
}

if __name__ == "__main__":
    print(RECIPES[sys.argv[1]](Path(sys.argv[2])))
