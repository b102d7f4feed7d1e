"""Keeping each name with its person when a recording's speakers are found again."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping
from operator import itemgetter

from gistmill_shared.schemas.documents import Document


def carried_names(
    names: Mapping[str, str], earlier: Document, later: Document
) -> Mapping[str, str]:
    """The names by `later`'s speakers, whose numbers may have changed.

    A name passes between two speakers only if each shares more words with the other than with
    anyone else.
    """
    if not earlier.cues:
        return names
    timed = [(cue.start_time, earlier.speaker_at(cue.start)) for cue in earlier.cues]
    timed.sort(key=itemgetter(0))
    shared: Counter[tuple[str, str]] = Counter()
    for cue in later.cues:
        said = bisect_right(timed, (cue.start_time + cue.end_time) / 2, key=itemgetter(0))
        if said and (was := timed[said - 1][1]) and (now := later.speaker_at(cue.start)):
            shared[was, now] += cue.end - cue.start
    # The later of two entries wins, so each is left with the one that it shares most with.
    pairs = sorted(shared, key=shared.__getitem__)
    became, had_been = dict(pairs), {now: was for was, now in pairs}
    return {now: names[was] for was, now in became.items() if was in names and had_been[now] == was}
