"""Cutting a timed document into subtitles that can be read, as SRT or WebVTT."""

import html
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from gistmill_shared.schemas.documents import Block, Cue, Document
from gistmill_shared.schemas.results import unwrapped

LINE_CHARACTERS = 42
MAX_SECONDS = 7
_MIN_SECONDS = 1
_PAUSE_SECONDS = 1
# Chinese and Japanese have no spaces, so there each character is a place to break.
_WORD = re.compile(rf"[\u3040-\u9fff][、。，！？」』]*|[^\s\u3040-\u9fff]{{1,{LINE_CHARACTERS}}}")
_SENTENCE_END = re.compile(r"[.!?।。！？؟][\"'”’」』)]*$")
# SRT has no escapes. An invisible joiner keeps these from reading as tags or as a timing line.
_SRT_MARKUP = re.compile(r"<(?=\S)|\{(?=\S)|--(?=>)")


class Caption(NamedTuple):
    start_time: float
    end_time: float
    lines: list[str]
    speaker: str | None


def srt(document: Document) -> str:
    cues, speaker = [], None
    # The name would be on the screen, and that of one unnamed voice tells nothing.
    shows_names = {block.speaker for block in document.blocks} != {"Speaker 1"}
    for number, caption in enumerate(_captions(document, shows_names=shows_names), 1):
        text = "\n".join(caption.lines)
        if shows_names and caption.speaker and caption.speaker != speaker:
            text = _label(caption.speaker) + text
        speaker = caption.speaker
        text = _SRT_MARKUP.sub("\\g<0>\u2060", text)
        cues.append(f"{number}\n{_timing(caption, ',')}\n{text}\n\n")
    return "".join(cues)


def vtt(document: Document) -> str:
    cues = ["WEBVTT\n\n"]
    for caption in _captions(document):
        text = html.escape("\n".join(caption.lines), quote=False)
        if caption.speaker:
            text = f"<v {html.escape(' '.join(caption.speaker.split()), quote=False)}>{text}"
        cues.append(f"{_timing(caption, '.')}\n{text}\n\n")
    return "".join(cues)


def _label(speaker: str) -> str:
    return f"{' '.join(speaker.split())}: "


def _timing(caption: Caption, decimal: str) -> str:
    def clock(time: float) -> str:
        seconds, thousandths = divmod(round(time * 1000), 1000)
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{thousandths:03}"

    return f"{clock(caption.start_time)} --> {clock(caption.end_time)}".replace(".", decimal)


def _captions(document: Document, *, shows_names: bool = False) -> Iterator[Caption]:
    found: list[Caption] = []
    for block in document.blocks:
        # A written transcript's title and date were never said.
        cue = document.cue_at(block.start)
        if cue.start >= block.end or cue.end <= block.start:
            continue
        indent = len(_label(block.speaker)) if shows_names and block.speaker else 0
        found += _cut(document, block, indent)
    found.sort(key=lambda caption: caption.start_time)
    for caption, following in zip_longest(found, found[1:]):
        limit = following.start_time if following else document.duration or float("inf")
        if following and following.speaker != caption.speaker:
            # Someone who talks over another must not take their words off the screen.
            limit = max(limit, caption.end_time)
        # A short one stays up for a moment if nothing follows it at once.
        shown = min(max(caption.end_time, caption.start_time + _MIN_SECONDS), limit)
        shown = min(max(shown, caption.start_time + 0.01), caption.start_time + MAX_SECONDS)
        yield caption._replace(end_time=shown)


def _timed_words(document: Document, block: Block) -> Iterator[Cue]:
    cue = Cue(0, 0, 0, 0)
    for word in _WORD.finditer(document.text, block.start, block.end):
        start, end = word.span()
        if end > cue.end:
            cue = document.cue_at(start)
        last = cue if end <= cue.end else document.cue_at(end - 1)
        yield Cue(start, end, cue.time_at(start), last.time_at(end))


def _cut(document: Document, block: Block, indent: int) -> Iterator[Caption]:
    """`indent` is the room to leave on each first line."""
    text = document.text
    lines: list[tuple[int, int]] = []
    began = ended = 0.0

    def caption() -> Caption:
        shown = [unwrapped(text[start:end]) for start, end in lines]
        return Caption(began, ended, shown, block.speaker)

    for start, end, start_time, end_time in _timed_words(document, block):
        room = LINE_CHARACTERS - (indent if len(lines) == 1 else 0)
        fits = bool(lines) and end - lines[-1][0] <= room
        if lines and (
            (len(lines) == 2 and not fits)
            or end_time - began > MAX_SECONDS
            or start_time - ended > _PAUSE_SECONDS
            or (ended - began >= _MIN_SECONDS and _SENTENCE_END.search(text, *lines[-1]))
        ):
            yield caption()
            lines, fits = [], False
        if not lines:
            began = start_time
        lines.append((lines.pop()[0] if fits else start, end))
        ended = end_time
    if lines:
        yield caption()
