"""Inputs of every kind, made from test data and saved anew in each format."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.features.writers import ORIGINALS, WRITERS, convert
from benchmarks.texts import cut
from dev.loopback import LoopbackServer, Reply
from dev.processes import ffmpeg
from dev.records import records

# The files or addresses of one call.
Sources = tuple[str, ...]

ARTICLE_WORDS = 650
_TABLES = ("csv", "tsv", "json", "jsonl", "xlsx", "ods")
_SPOKEN_WORDS_A_SECOND = 2.5


class Size(NamedTuple):
    words: int
    calls: int
    # The words of one call are spread over this many files.
    files: int = 1


@dataclass(frozen=True)
class Inputs:
    warm_up: Sources
    # Each call has a text of its own, so that no cache has seen it.
    timed: tuple[Sources, ...]
    # What each says, or a text as long, on which to try the peers' summarizers.
    texts: tuple[str, ...]


class Maker:
    def __init__(self, data: Path, folder: Path, site: LoopbackServer) -> None:
        self._data, self._folder, self._site = data, folder, site
        self._numbers = count()
        self._files = cache(self._make_files)
        self.pages = cache(self._make_pages)
        self.recordings = cache(self._make_recordings)

    @cached_property
    def _news(self) -> list[str]:
        stories = records(self._data / "summaries/multinews.test.jsonl.gz")
        return [line for row in stories for text in row["texts"] for line in text.splitlines()]

    @cached_property
    def _reviews(self) -> list[str]:
        rows = records(self._data / "reviews/amazon.test.jsonl.gz")
        return list(dict.fromkeys(row["text"] for row in rows))

    def _new_file(self, ending: str) -> Path:
        return self._folder / f"{next(self._numbers)}.{ending}"

    def _save(self, ending: str, paragraphs: Sequence[str]) -> Path:
        file = self._new_file(ending)
        WRITERS[ending](file, paragraphs)
        return file

    def _contents(self, ending: str, size: Size) -> list[list[str]]:
        """The paragraphs of each file. A small size has a call to spare, to warm up on."""
        lines = self._reviews if ending in _TABLES else self._news
        is_small = size.words <= ARTICLE_WORDS
        # From opposite ends, so that a small input is no part of a large one.
        runs = cut(lines if is_small else lines[::-1], size.words // size.files)
        return list(islice(runs, (size.calls + is_small) * size.files))

    def _make_files(self, ending: str, size: Size) -> list[Path]:
        if ending in ORIGINALS:
            return convert(self._files(ORIGINALS[ending], size), ending)
        return [self._save(ending, paragraphs) for paragraphs in self._contents(ending, size)]

    def documents(self, ending: str, size: Size, warm_up: Size) -> Inputs:
        files = list(map(str, self._files(ending, size)))
        texts = list(map("\n\n".join, self._contents(ending, size)))
        calls = [slice(call * size.files, (call + 1) * size.files) for call in range(size.calls)]
        return Inputs(
            (str(self._files(ending, warm_up)[-1]),),
            tuple(tuple(files[call]) for call in calls),
            tuple("\n\n".join(texts[call]) for call in calls),
        )

    def _make_pages(self, ending: str, largest: bool, served: bool = False) -> Inputs:
        """Real pages, by the size of their HTML."""
        pages = sorted(records(self._data / "articles.jsonl.gz"), key=lambda row: len(row["html"]))
        middle = len(pages) // 2
        chosen = [pages[middle - 5], *(pages[-5:] if largest else pages[middle - 4 : middle + 5])]
        sources = [str(self._save(ending, [page["html"]])) for page in chosen]
        if served:
            headers = {"Content-Type": "text/html; charset=utf-8"}
            sources = [
                self._site.serve(f"/{file.name}", Reply(file.read_bytes(), headers=headers))
                for file in map(Path, sources)
            ]
        warm_up, *timed = ((source,) for source in sources)
        return Inputs(warm_up, tuple(timed), tuple(page["body"] for page in chosen[1:]))

    def video_pages(self, size: Size, warm_up: Size) -> Inputs:
        """Pages that play a video, which has captions."""

        def page(sources: Sources) -> Sources:
            file = Path(sources[0])
            self._site.serve(f"/{file.name}", Reply(file.read_bytes()))
            track = f'<track kind="captions" srclang="en" src="{file.name}">'
            html = f'<!doctype html><title>News</title><video src="news.mp4">{track}</video>'
            reply = Reply(html.encode(), headers={"Content-Type": "text/html"})
            return (self._site.serve(f"/watch-{file.stem}", reply),)

        captions = self.documents("vtt", size, warm_up)
        return Inputs(page(captions.warm_up), tuple(map(page, captions.timed)), captions.texts)

    def _make_recordings(self, ending: str, name: str, seconds: int, warm_up: int) -> Inputs:
        """The start of a recording, after a warm-up on its end."""

        def excerpt(*bounds: object) -> Sources:
            file, sound = self._new_file(ending), ["-i", self._data / "speech" / name]
            pictures = [
                "-f",
                "lavfi",
                "-i",
                "testsrc2=640x360",
                "-shortest",
                "-preset",
                "ultrafast",
            ]
            ffmpeg(*bounds, *sound, *(pictures if ending == "mp4" else []), file)
            return (str(file),)

        said = next(cut(self._news, round(seconds * _SPOKEN_WORDS_A_SECOND)))
        return Inputs(excerpt("-sseof", -warm_up), (excerpt("-t", seconds),), (" ".join(said),))
