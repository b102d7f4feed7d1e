"""Inputs of every kind, made from test data and saved anew in each format."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count, islice
from pathlib import Path

from benchmarks.features.writers import ffmpeg, save
from benchmarks.texts import cut
from dev.loopback import LoopbackServer, Reply
from dev.records import records

# The files or addresses of one call.
Sources = tuple[str, ...]

ARTICLE_WORDS = 650
_TABLES = ("csv", "tsv", "json", "jsonl", "xlsx", "ods")
_SPOKEN_WORDS_A_SECOND = 2.5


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
        self.documents = cache(self._documents)
        self._warm_up = cache(self._other_document)
        self.pages = cache(self._pages)
        self.recordings = cache(self._recordings)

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

    def _save(self, ending: str, contents: Sequence[Sequence[str]]) -> list[str]:
        files = [self._new_file(ending) for _ in contents]
        save(files, contents)
        return list(map(str, files))

    def _paragraphs(self, ending: str, words: int, texts: int) -> list[list[str]]:
        lines = self._reviews if ending in _TABLES else self._news
        # From opposite ends, so that a small input is no part of a large one.
        ordered = lines if words <= ARTICLE_WORDS else lines[::-1]
        return list(islice(cut(ordered, words), texts))

    def _other_document(self, ending: str, words: int) -> Sources:
        lines = self._reviews if ending in _TABLES else self._news
        return tuple(self._save(ending, [next(cut(lines[len(lines) // 8 :], words))]))

    def _documents(self, ending: str, words: int, small: int, calls: int, parts: int = 1) -> Inputs:
        """`calls` inputs of `words` words, each in `parts` files. It warms up on `small` words."""
        contents = self._paragraphs(ending, words // parts, calls * parts)
        files = self._save(ending, contents)
        groups = [slice(at, at + parts) for at in range(0, len(files), parts)]
        return Inputs(
            self._warm_up(ending, small),
            tuple(tuple(files[group]) for group in groups),
            tuple(
                "\n\n".join(line for part in contents[group] for line in part) for group in groups
            ),
        )

    def _pages(self, ending: str, largest: bool, served: bool = False) -> Inputs:
        """Real pages, by the size of their HTML."""
        pages = sorted(records(self._data / "articles.jsonl.gz"), key=lambda row: len(row["html"]))
        middle = len(pages) // 2
        chosen = [pages[middle - 5], *(pages[-5:] if largest else pages[middle - 4 : middle + 5])]
        sources = self._save(ending, [[page["html"]] for page in chosen])
        if served:
            headers = {"Content-Type": "text/html; charset=utf-8"}
            sources = [
                self._site.serve(f"/{file.name}", Reply(file.read_bytes(), headers=headers))
                for file in map(Path, sources)
            ]
        warm_up, *timed = ((source,) for source in sources)
        return Inputs(warm_up, tuple(timed), tuple(page["body"] for page in chosen[1:]))

    def _recordings(self, ending: str, name: str, seconds: int, warm_up: int) -> Inputs:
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

        [said] = self._paragraphs(ending, round(seconds * _SPOKEN_WORDS_A_SECOND), 1)
        return Inputs(excerpt("-sseof", -warm_up), (excerpt("-t", seconds),), (" ".join(said),))
