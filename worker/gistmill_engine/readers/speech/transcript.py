"""Laying timed words out as sentences and paragraphs."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from operator import itemgetter

import regex

from gistmill_engine.readers.builder import Spoken
from gistmill_engine.text.blocks import ends_sentence

_FULL_STOPS = {"hi": "।", "bn": "।", "ne": "।", "ja": "。", "zh": "。", "ur": "۔", "th": ""}
_SENTENCE_PAUSE = 0.45
_LONG_PAUSE = 2.0
_PARAGRAPH_PAUSE = 1.2
_FEWEST_WORDS, _MOST_WORDS = 5, 35
# Whisper now and then stops punctuating for a while. A longer sentence is taken for that.
_MOST_PUNCTUATED_SECONDS = 30
_PARAGRAPH_SECONDS = 60
_RECENT_WORDS = 2000
_MARKS = " ,.;:?!"


def join(words: list[Spoken], following: Sequence[Spoken]) -> None:
    """Add a window's words. Whisper tends to write a window as if it began and ended a sentence."""
    if not following:
        return
    first, *rest = following
    if not words:
        first = _capitalised(first)
    elif words[-1].text.endswith(".") and first.text.islower():
        if first.start_time - words[-1].end_time < _PARAGRAPH_PAUSE:
            words[-1] = words[-1]._replace(text=words[-1].text.rstrip("."))
        else:
            first = _capitalised(first)
    elif words[-1].text.endswith(",") and _is_no_name(first, [*words[-_RECENT_WORDS:], *rest]):
        first = first._replace(text=first.text.lower())
    words += [first, *rest]


def _is_no_name(word: Spoken, others: Sequence[Spoken]) -> bool:
    """Whether the words around have it in lower case, and with a capital only after a stop."""
    bare = word.text.strip(_MARKS)
    spellings = {
        other.text.strip(_MARKS)
        for before, other in pairwise(others)
        if other.text.strip(_MARKS).lower() == bare.lower() and not ends_sentence(before.text)
    }
    return spellings == {bare.lower()}


def _capitalised(word: Spoken) -> Spoken:
    return word._replace(text=regex.sub(r"\w", lambda first: first[0].upper(), word.text, count=1))


def turns(
    words: list[Spoken], speakers: Sequence[str | None], language: str
) -> Iterator[tuple[str | None, list[Spoken]]]:
    """Paragraphs, each with its speaker. A sentence ends where the speaker changes."""
    is_punctuated = any(ends_sentence(word.text) for word in words)
    for speaker, group in groupby(zip(speakers, words, strict=True), itemgetter(0)):
        turn = [word for _, word in group]
        if is_punctuated:
            turn = _as_sentence(turn, language)
        for paragraph in paragraphs(turn, language):
            yield speaker, paragraph


def paragraphs(words: list[Spoken], language: str) -> Iterator[list[Spoken]]:
    """A sentence that had to be cut at a pause ends its paragraph, so that it stays apart."""
    paragraph: list[Spoken] = []
    is_punctuated = any(ends_sentence(word.text) for word in words)
    for run in _runs(words):
        if is_punctuated and run[-1].end_time - run[0].start_time <= _MOST_PUNCTUATED_SECONDS:
            if paragraph and _starts_paragraph(run[0], paragraph):
                yield paragraph
                paragraph = []
            paragraph += run
            continue
        if paragraph:
            yield paragraph
            paragraph = []
        for sentence in _cut_at_pauses(run):
            yield _as_sentence(sentence, language)
    if paragraph:
        yield paragraph


def _runs(words: list[Spoken]) -> Iterator[list[Spoken]]:
    ends = {index for index, word in enumerate(words, 1) if ends_sentence(word.text)}
    for start, end in pairwise(sorted({0, *ends, len(words)})):
        yield words[start:end]


def _starts_paragraph(word: Spoken, paragraph: list[Spoken]) -> bool:
    """With no pause at all, the stop before `word` may be an abbreviation's."""
    pause = word.start_time - paragraph[-1].end_time
    is_long = word.start_time - paragraph[0].start_time > _PARAGRAPH_SECONDS
    return pause >= _PARAGRAPH_PAUSE or (is_long and pause > 0.1)


def _cut_at_pauses(words: list[Spoken]) -> Iterator[list[Spoken]]:
    pauses = [0, *(after.start_time - before.end_time for before, after in pairwise(words))]
    start = 0
    while start < len(words):
        end = _next_cut(pauses, start)
        yield words[start:end]
        start = end


def _next_cut(pauses: list[float], start: int) -> int:
    """`pauses[n]` is the one before word n."""
    latest = min(start + _MOST_WORDS, len(pauses) - 1)
    usual = range(start + _FEWEST_WORDS, min(latest, len(pauses) - _FEWEST_WORDS) + 1)
    for cut in range(start + 1, latest + 1):
        if pauses[cut] >= (_SENTENCE_PAUSE if cut in usual else _LONG_PAUSE):
            return cut
    if len(pauses) - start <= _MOST_WORDS:
        return len(pauses)
    return max(usual, key=lambda cut: (round(pauses[cut], 2), cut))


def _as_sentence(words: list[Spoken], language: str) -> list[Spoken]:
    words[0] = _capitalised(words[0])
    words[-1] = with_stop(words[-1], language)
    return words


def with_stop(word: Spoken, language: str) -> Spoken:
    if ends_sentence(word.text):
        return word
    return word._replace(text=word.text.rstrip(",;:，、") + _FULL_STOPS.get(language, "."))
