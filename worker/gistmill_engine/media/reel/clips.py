"""Which stretches of the recordings make the reel."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.results import Sentence

_BREATH_SECONDS = 0.25
# Sound and picture come in whole frames, which may run this far over.
ROUNDING_SECONDS = 0.04


class Clip(NamedTuple):
    source: int
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start


def plan_clips(
    sentences: Sequence[Sentence], documents: Sequence[Document], seconds: float | None
) -> list[Clip]:
    """Each sentence, with as much room around it as `seconds` leaves."""
    budget = seconds or math.inf
    tight = [Clip(s.source, s.start_time or 0, s.end_time or 0) for s in sentences]
    if len(tight) == 1 and tight[0].seconds > budget:
        return [_opening(tight[0], documents[tight[0].source], budget - ROUNDING_SECONDS)]
    roomy = [
        _with_room(clip, sentence, documents[clip.source])
        for clip, sentence in zip(tight, sentences, strict=True)
    ]
    needed, wanted = (sum(clip.seconds for clip in clips) for clips in (tight, roomy))
    share = min(max(budget - ROUNDING_SECONDS - needed, 0) / max(wanted - needed, 1e-9), 1)
    clips: list[Clip] = []
    for (source, start, end), room in zip(tight, roomy, strict=True):
        start, end = start + share * (room.start - start), end + share * (room.end - end)
        if (
            clips
            and clips[-1].source == source
            and clips[-1].start <= start <= clips[-1].end + 1e-3
        ):
            clips[-1] = clips[-1]._replace(end=max(end, clips[-1].end))
        elif end > start:
            clips.append(Clip(source, start, end))
    if not clips:
        raise GistmillError("unsupported_option", "The summary takes no time, so it has no reel.")
    return clips


def _with_room(clip: Clip, sentence: Sentence, document: Document) -> Clip:
    """Out to its cues' edges, since a time inside a subtitle is a guess, and into the pauses."""
    cues = document.cues
    first = bisect_right(cues, sentence.start, key=attrgetter("end"))
    after = bisect_left(cues, sentence.end, key=attrgetter("start"))
    start = min(clip.start, cues[first].start_time)
    end = max(clip.end, cues[after - 1].end_time)
    earliest = (cues[first - 1].end_time + start) / 2 if first else 0
    latest = (end + cues[after].start_time) / 2 if after < len(cues) else document.duration or end
    return Clip(
        clip.source,
        min(start, max(start - _BREATH_SECONDS, earliest)),
        max(end, min(end + _BREATH_SECONDS, latest)),
    )


def _opening(clip: Clip, document: Document, seconds: float) -> Clip:
    """The whole words that fit, of a sentence that does not."""
    ends = [cue.end_time for cue in document.cues if 0 < cue.end_time - clip.start <= seconds]
    if not ends:
        raise GistmillError("unsupported_option", "`seconds` is too short for a reel. Raise it.")
    return clip._replace(end=max(ends))
