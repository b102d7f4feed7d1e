"""Cutting text that has no full stops, such as automatic captions, into sentence-sized pieces."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from operator import itemgetter

from gistmill_engine.patterns import lazy
from gistmill_engine.text.blocks import ends_sentence
from gistmill_shared.schemas.documents import Cue, Document

Offsets = tuple[int, int]

# In characters, by how many signs of punctuation it has. Statutes have sentences of 200 words.
_LONGEST_WRITTEN = (400, 800, 1500)
_LONGEST_SPOKEN = (240, 320, 500)
_SECONDS_A_CHARACTER = 0.08
_SHORTEST_PIECE, _USUAL_PIECE, _LONGEST_PIECE = 50, 120, 200

_PUNCTUATION = lazy(r"[,;:，、；،]")
_GAP = lazy(r"\s+|(?<=[，、；])(?=\S)")
_OPENER = lazy(r"(?:so|but|and then|and|now|because|okay|well|then|i|we)\b", re.IGNORECASE)
_UNFINISHED = lazy(
    r"\b(?:the|a|an|of|to|in|on|for|with|as|at|by|from|and|but|so|or|if|that|who|is|are|was|my|our"
    r"|your|his|some|i|we|he|she|they|um|uh)$",
    re.IGNORECASE,
)


def cut_run_ons(document: Document, spans: list[Offsets], offset: int) -> list[Offsets]:
    """Each span that can be one sentence, and the pieces of any other, all moved by `offset`."""
    never_cut = (_LONGEST_SPOKEN if document.cues else _LONGEST_WRITTEN)[0]
    pieces: list[Offsets] = []
    for start, end in spans:
        start, end = start + offset, end + offset
        if end - start <= never_cut or end - start <= _longest(document, start, end):
            pieces.append((start, end))
        else:
            pieces += _cut(document, start, end)
    return pieces


def _cut(document: Document, start: int, end: int) -> Iterator[Offsets]:
    text = document.text
    while end - start > _LONGEST_PIECE:
        gaps = _GAP.finditer(text, start + _SHORTEST_PIECE, min(start + _LONGEST_PIECE, end - 20))
        best = max(gaps, key=lambda gap: _fitness(document, start, *gap.span()), default=None)
        cut = best.start() if best else start + _USUAL_PIECE
        yield start, start + len(text[start:cut].rstrip())
        start = cut
        while text[start].isspace():
            start += 1
    yield start, end


def _longest(document: Document, start: int, end: int) -> int:
    """Commas and a full stop are signs that a writer meant the sentence to be this long."""
    commas = bool(_PUNCTUATION.search(document.text, start, end))
    stop = ends_sentence(document.text[max(end - 5, start) : end])
    return (_LONGEST_SPOKEN if document.cues else _LONGEST_WRITTEN)[commas + stop]


def _fitness(document: Document, piece_start: int, start: int, end: int) -> float:
    """How good a place the gap from `start` to `end` is for a cut. A pause counts for most."""
    text, cues = document.text, document.cues
    fitness = -abs(start - piece_start - _USUAL_PIECE) / _USUAL_PIECE
    following = bisect_left(cues, end, key=itemgetter(0))
    if 0 < following < len(cues) and cues[following].start == end:
        fitness += 3 + 10 * min(_pause(cues[following - 1], cues[following]), 2)
        fitness += 2 * text[end].isupper()
    if _PUNCTUATION.match(text, start - 1):
        fitness += 3 if text[start - 1] in ";；" else 2
    fitness += 1.5 * ("\n" in text[start:end]) + 1.5 * bool(_OPENER.match(text, end))
    return fitness - 4 * bool(_UNFINISHED.search(text, start - 5, start))


def _pause(cue: Cue, following: Cue) -> float:
    """Automatic captions stretch a word over the silence after it."""
    said_by = cue.start_time + 0.3 + _SECONDS_A_CHARACTER * (cue.end - cue.start)
    return max(following.start_time - min(cue.end_time, said_by), 0)
