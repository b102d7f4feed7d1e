"""Every feature, with a small and a large input for it."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from dev.records import records
from gistmill_shared.exports import Format
from gistmill_shared.schemas.options import REWRITING_METHODS, Method


@dataclass(frozen=True)
class Case:
    feature: str
    size: str
    # The first only warms up. The others are timed, and the median is shown.
    files: tuple[Path, ...]
    options: dict[str, Any] = field(default_factory=dict)
    peer: str | None = None
    # Sent as `text` rather than as a file.
    as_text: bool = False
    export: Format | None = None


def cases(data: Path, folder: Path) -> Iterator[Case]:
    stories = [row["texts"] for row in records(data / "summaries/multinews.test.jsonl.gz")]
    articles = [text for texts in stories for text in texts]
    short = [text for text in articles if 550 < len(text.split()) < 750]
    long = "\n\n".join(articles).split(" ")

    def write(ending: str, *contents: str) -> tuple[Path, ...]:
        made = len(list(folder.iterdir()))
        files = tuple(folder / f"{made + index}.{ending}" for index in range(len(contents)))
        for file, content in zip(files, contents, strict=True):
            file.write_text(content)
        return files

    def of_length(words: int, count: int) -> list[str]:
        return [" ".join(long[index * words :][:words]) for index in range(count)]

    texts = {
        "650 words": (write("txt", *short[:8]), "summa"),
        "35,000 words": (write("txt", *of_length(35_000, 3)), "sumy"),
    }
    asked: dict[str, dict[str, Any]] = {
        **{name: {"method": name} for name in get_args(Method) if name not in REWRITING_METHODS},
        **{name: {"include": [name]} for name in ("chapters", "sentiment", "scores")},
        "query": {"query": "What did the police say?"},
        "balance": {"balance": True},
    }
    for size, (files, peer) in texts.items():
        yield from (Case(name, size, files, given, peer, True) for name, given in asked.items())
        yield Case("txt export", size, files, {}, peer, True, "txt")
        yield Case("md export", size, files, {}, peer, True, "md")
        yield Case("txt file", size, files, {}, peer)
        yield Case("md file", size, write("md", *(f"# News\n\n{f.read_text()}" for f in files)))
    small, large = (files for files, _ in texts.values())
    medium = write("txt", *of_length(2000, 1))
    for method, size, file in (
        ("abstractive", "650 words", small[1]),
        ("abstractive", "2,000 words", medium[0]),
        ("hybrid", "650 words", small[1]),
        ("hybrid", "35,000 words", large[1]),
    ):
        yield Case(method, size, (small[0], file), {"method": method}, as_text=True)

    pages = sorted((row["html"] for row in records(data / "articles.jsonl.gz")), key=len)
    for size, some in (("median page", pages[39:45]), ("largest pages", pages[-4:])):
        yield Case("html", size, write("html", *some), peer="newspaper + sumy")
    reviews = records(data / "reviews/amazon.test.jsonl.gz")
    for count in (50, 2000):
        (table,) = write("csv", "")
        with table.open("w", newline="") as rows:
            csv.writer(rows).writerows([["text"], *([row["text"]] for row in reviews[:count])])
        yield Case("csv", f"{count:,} rows", (table,) * 3)
    yield from _real_files(data)


def _real_files(data: Path) -> Iterator[Case]:
    documents = data / "documents"
    for feature, peer, *names in (
        ("pdf", "pdfplumber + sumy", "pdf/paxos_simple.pdf", "pdf/redbook.pdf"),
        ("scan", None, "pdf/scan.pdf"),
        ("docx", "docx2txt + sumy", "office/handbook.docx", "office/handbook_872p.docx"),
        ("pptx", None, "office/sample.pptx", "office/science.pptx"),
        ("odt", None, "office/text_document.odt"),
        ("epub", None, "office/winter_sports.epub"),
        ("rtf", None, "office/word_sample.rtf"),
        ("doc", None, "office/legacy_sample.doc"),
        ("srt", None, "subtitles/utf16.srt", "subtitles/film_cp1252.srt"),
        ("vtt", None, "subtitles/teams.vtt", "subtitles/youtube_auto_talk.vtt"),
    ):
        files = [documents / name for name in names]
        yield from (Case(feature, file.name, (files[0], file), peer=peer) for file in files)
    for name in ("teams.vtt", "youtube_auto_talk.vtt"):
        for export in get_args(Format)[2:]:
            yield Case(
                f"{export} export", name, (documents / "subtitles" / name,) * 3, export=export
            )
    clip = data / "speech/librispeech/3005-163389-0002.flac"
    short, long = data / "speech/long/jfk_moon.mp3", data / "speech/long/ljspeech_printing.flac"
    for size, file in (("27 s", short), ("231 s", long)):
        yield Case("recording", size, (clip, file), peer="faster-whisper + sumy")
    yield Case("reel", "27 s", (clip, short), {"include": ["reel"]})
