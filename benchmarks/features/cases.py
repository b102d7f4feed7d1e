"""Every feature, with a small and a large input for it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from benchmarks.features.calls import Request
from benchmarks.features.inputs import ARTICLE_WORDS, Inputs, Maker, Size
from benchmarks.features.meaning import QUESTION
from gistmill_shared.schemas.methods import QUOTING_METHODS

_ARTICLE, _LONG_TEXT, _LONG_FILE = Size(ARTICLE_WORDS, 9), Size(35_000, 3), Size(15_000, 3)
# Each recipe's formats. Plain text needs no reader.
_FORMATS = {
    "": ["txt"],
    "pyromark": ["md"],
    "email": ["eml"],
    "mailbox": ["mbox"],
    "re": ["whatsapp.txt"],
    "pypdfium2": ["pdf"],
    "office-oxide": ["docx", "doc", "pptx", "ppt"],
    "lxml": ["odt", "odp", "epub"],
    "anydoc": ["rtf"],
    "srt": ["srt"],
    "webvtt-py": ["vtt"],
    "csv": ["csv", "tsv"],
    "json": ["json", "jsonl"],
    "calamine": ["xlsx", "ods"],
}

# Each input's name, and how to make it. Only those of the cases that are run get made.
Sizes = dict[str, Callable[[], Inputs]]
Feature = tuple[str, Request, str, Sizes]


@dataclass(frozen=True)
class Case:
    feature: str
    size: str
    request: Request
    recipe: str
    inputs: Callable[[], Inputs]


def cases(make: Maker) -> Iterator[Case]:
    for kind in (_texts, _files, _pages, _scans, _recordings, _meaning, _rewriting):
        for feature, request, recipe, sizes in kind(make):
            for size, inputs in sizes.items():
                yield Case(feature, size, request, recipe, inputs)


def _lengths(make: Maker, ending: str, small: Size = _ARTICLE, large: Size = _LONG_FILE) -> Sizes:
    return {_label(size): partial(make.documents, ending, size, small) for size in (small, large)}


def _label(size: Size) -> str:
    return f"{size.words:,} words" + (f" in {size.files} files" if size.files > 1 else "")


def _texts(make: Maker) -> Iterator[Feature]:
    sizes = _lengths(make, "txt", _ARTICLE._replace(calls=21), _LONG_TEXT)
    asked: dict[str, dict[str, Any]] = {
        **{name: {"method": name} for name in QUOTING_METHODS},
        **{name: {"include": [name]} for name in ("chapters", "sentiment", "scores", "minutes")},
        "query": {"query": QUESTION},
        "balance": {"balance": True},
    }
    for name, options in asked.items():
        yield name, Request(options, "text"), "", sizes
    yield "txt export", Request({}, "text", "txt"), "", sizes
    yield "md export", Request({}, "text", "md"), "", sizes


def _files(make: Maker) -> Iterator[Feature]:
    for recipe, endings in _FORMATS.items():
        for ending in endings:
            yield f"{ending} file", Request({}), recipe, _lengths(make, ending)
    yield "docx2txt", Request({"reader": "docx2txt"}), "docx2txt", _lengths(make, "docx")
    sizes = _lengths(make, "pdf", large=Size(3000, 3))
    yield "pdfplumber", Request({"reader": "pdfplumber"}), "pdfplumber", sizes
    yield "srt export", Request({}, export="srt"), "srt, both ways", _lengths(make, "srt")
    yield "vtt export", Request({}, export="vtt"), "webvtt-py, both ways", _lengths(make, "vtt")
    sizes = _lengths(make, "txt", _ARTICLE._replace(files=2), _LONG_FILE._replace(files=20))
    yield "several sources", Request({}), "", sizes


def _pages(make: Maker) -> Iterator[Feature]:
    def sizes(ending: str, served: bool = False) -> Sizes:
        return {
            "median pages": partial(make.pages, ending, False, served),
            "largest pages": partial(make.pages, ending, True, served),
        }

    yield "html file", Request({}), "Resiliparse", sizes("html")
    yield "newspaper", Request({"reader": "newspaper"}), "newspaper", sizes("html")
    yield "mhtml file", Request({}), "email + Resiliparse", sizes("mhtml")
    yield "url", Request({}, "url"), "urllib + Resiliparse", sizes("html", served=True)
    talks: Sizes = {
        _label(size): partial(make.video_pages, size, _ARTICLE) for size in (_ARTICLE, _LONG_FILE)
    }
    yield "video link", Request({}, "url"), "yt-dlp + webvtt-py", talks


def _scans(make: Maker) -> Iterator[Feature]:
    def sizes(ending: str, large: int) -> Sizes:
        return _lengths(make, ending, Size(60, 3), Size(large, 1))

    for ending, large in (("png", 300), ("jpeg", 300), ("tiff", 700)):
        yield f"{ending} file", Request({}), "Tesseract", sizes(ending, large)
    yield "scanned pdf", Request({}), "pypdfium2 + Tesseract", sizes("scan.pdf", 700)
    yield "ocr", Request({"reader": "ocr"}), "pypdfium2 + Tesseract", sizes("pdf", 700)


def _recordings(make: Maker) -> Iterator[Feature]:
    def sizes(ending: str, name: str, *lengths: tuple[int, int]) -> Sizes:
        return {f"{s} s": partial(make.recordings, ending, name, s, warm) for s, warm in lengths}

    english = "long/ljspeech_printing.flac", (10, 5)
    sound = sizes("mp3", *english, (90, 35))
    yield "audio", Request({}), "faster-whisper", sound
    yield "audio, speakers off", Request({"speakers": "off"}), "faster-whisper", sound
    yield "vocabulary", Request({"vocabulary": ["Gutenberg", "Mainz"]}), "faster-whisper", sound
    videos = sizes("mp4", *english, (40, 35))
    yield "video", Request({}), "faster-whisper", videos
    yield "reel", Request({"include": ["reel"]}), "faster-whisper + ffmpeg", videos
    korean = sizes("flac", "korean/R15jiXaSYik.flac", (5, 3), (25, 3))
    yield "vosk", Request({"speech_engine": "vosk", "language": "ko"}), "Vosk", korean


def _meaning(make: Maker) -> Iterator[Feature]:
    texts = _lengths(make, "txt", _ARTICLE._replace(calls=3), Size(10_000, 1))
    yield "questions", Request({"questions": [QUESTION]}, "text"), "sentence-transformers", texts
    template = Request({"template": "earnings"}, "text")
    yield "template", template, "sentence-transformers, each question", texts
    piles = _lengths(make, "csv", large=Size(30_000, 1))
    yield "themes", Request({"include": ["themes"]}), "sentence-transformers + k-means", piles


def _rewriting(make: Maker) -> Iterator[Feature]:
    def size(words: int) -> Sizes:
        # A warm-up much shorter than this is returned as it is, and loads no model.
        return {f"{words:,} words": partial(make.documents, "txt", Size(words, 1), Size(150, 0))}

    abstractive, hybrid = (Request({"method": name}, "text") for name in ("abstractive", "hybrid"))
    yield "abstractive", abstractive, "transformers", size(200) | size(1200)
    yield "hybrid", hybrid, "transformers", size(200)
    yield "hybrid", hybrid, "sumy + transformers", size(_LONG_TEXT.words)
    written = Request({"method": "written"}, "text")
    yield "written", written, "llama.cpp, map-reduce", size(ARTICLE_WORDS) | size(5000)
