"""Hearing which language is spoken, and where in a window it changes."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from gistmill_engine.readers.speech.paths import best_path
from gistmill_engine.readers.speech.voice import Window, frames_in
from gistmill_engine.readers.speech.whisper import Chances, Whisper

_CERTAIN, _SURE, _UNSURE, _PLAUSIBLE = 0.95, 0.8, 0.5, 0.05
# Stands for all the languages that the recording has not had so far.
_OTHER = "other"
# How many times as likely as the latest language an earlier one must be, and all the others.
_EARLIER_ODDS, _OTHER_ODDS = 2, 5
# Whisper needs about this much speech to tell a language by.
_SPAN, _LEAST_VOICE = frames_in(4), frames_in(1.2)
_STEP, _REACH = frames_in(0.5), frames_in(1.5)
_CHANGE_COST = 3
# A new language may mean a large download, so it must be this likely: less so in a long stretch.
_LIKELY, _LIKELY_IF_LONG, _LONG_SECONDS = 0.6, 0.3, 8
# What Whisper takes noise for.
_CATCH_ALLS = {"cy", "haw", "jw", "la", "mi", "nn"}

# Given a window and the language that it seems to be in, what a better model makes of it.
SecondOpinion = Callable[[Window, str], Chances | None]


def opening_language(whisper: Whisper, windows: Sequence[Window]) -> str:
    """It listens to no more of `windows` than it needs."""
    votes: Counter[str] = Counter()
    for heard, window in enumerate(windows, 1):
        votes.update(whisper.languages(window))
        if max(votes.values()) >= _SURE * heard:
            break
    language, vote = votes.most_common(1)[0]
    # A short stretch of English with an accent often passes, weakly, for another language.
    if vote < _UNSURE * heard and votes["en"] >= _PLAUSIBLE * heard:
        return "en"
    return language


def by_language(
    window: Window, whisper: Whisper, known: Sequence[str], second_opinion: SecondOpinion
) -> list[tuple[Window, str]]:
    """The window cut where its language changes. `known` are those so far, the latest first.

    A part that is in none of those, and not clearly in another, is cut out and given the latest.
    It then stands or falls by its own confidence.
    """
    rows = len(window.frames)
    heard = {_likeliest(chances, known) for chances in _spans(window, whisper)}
    if len(heard) <= 1 and heard <= set(known):
        return [(window, heard.pop() if heard else known[0])]
    cuts = _changes(window, whisper, known) if len(heard) > 1 else []

    # The same object each time, since its encoding is kept.
    @cache
    def part(start: int, end: int) -> Window:
        return window if end - start == rows else window[start:end]

    changes: dict[int, str] = {}
    latest = None
    for start, end in pairwise([0, *cuts, rows]):
        if part(start, end).voiced.sum() < _LEAST_VOICE:
            continue
        (chances,) = whisper.languages_within(window, [start], end - start)
        # What surrounds a part colours how it is heard, so one in any doubt is also heard alone.
        if part(start, end).seconds < _LONG_SECONDS or chances.get(known[0], 0) < _CERTAIN:
            alone = whisper.languages(part(start, end))
            chances = {code: (alone[code] + chances[code]) / 2 for code in alone} if cuts else alone
        language = _judged(part(start, end), chances, known, second_opinion)
        if language != latest:
            changes[start if latest else 0] = latest = language
    return [
        (part(start, end), known[0] if changes[start] == _OTHER else changes[start])
        for start, end in pairwise([*changes, rows])
    ] or [(window, known[0])]


def _spans(window: Window, whisper: Whisper) -> list[Chances]:
    """Of overlapping stretches, since a whole window in two languages is heard as in one."""
    length = min(_SPAN, len(window.frames))
    last = len(window.frames) - length
    starts = np.linspace(0, last, round(2 * last / _SPAN) + 1).astype(int).tolist()
    voiced = [start for start in starts if window.voiced[start:][:length].sum() >= _LEAST_VOICE]
    return whisper.languages_within(window, voiced, length)


def _weighed(chances: Chances, known: Sequence[str]) -> Chances:
    weighed = {code: chances.get(code, 0) / _EARLIER_ODDS for code in known}
    weighed[known[0]] *= _EARLIER_ODDS
    others = sum(chance for code, chance in chances.items() if code not in known)
    return weighed | {_OTHER: others / _OTHER_ODDS}


def _likeliest(chances: Chances, known: Sequence[str]) -> str:
    weighed = _weighed(chances, known)
    return max(weighed, key=weighed.__getitem__)


def _judged(
    part: Window, chances: Chances, known: Sequence[str], second_opinion: SecondOpinion
) -> str:
    is_long = part.seconds >= _LONG_SECONDS
    language = _named(chances, known, _LIKELY_IF_LONG if is_long else _LIKELY)
    if language in (*known, _OTHER):
        return language
    if language in _CATCH_ALLS and not is_long:
        return _OTHER
    better = second_opinion(part, language)
    return _named(better, known, _LIKELY_IF_LONG) if better else language


def _named(chances: Chances, known: Sequence[str], least: float) -> str:
    if (language := _likeliest(chances, known)) != _OTHER:
        return language
    language = max(chances, key=chances.__getitem__)
    return (
        language if chances[language] >= (_SURE if language in _CATCH_ALLS else least) else _OTHER
    )


def _changes(window: Window, whisper: Whisper, known: Sequence[str]) -> list[int]:
    """The rows at which the language seems to change, each moved to a pause."""
    rows, length = len(window.frames), 2 * _REACH
    starts = range(0, rows - length + 1, _STEP)
    heard = whisper.languages_within(window, starts, length)
    weighed = np.array([list(_weighed(chances, known).values()) for chances in heard])
    voice = np.array([window.voiced[start : start + length].mean() for start in starts])
    # The first and the last also stand for the window's ends.
    voice[[0, -1]] *= _REACH / _STEP
    path = best_path(np.log(weighed + 0.002) * voice[:, None], np.full(len(heard), _CHANGE_COST))
    middles = [starts[step] + _REACH + _STEP // 2 for step in np.flatnonzero(np.diff(path))]
    cuts = {window.pause_near(middle, _REACH) for middle in middles}
    return sorted(cuts - {0, rows})
