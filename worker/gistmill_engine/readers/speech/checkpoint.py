"""What has been transcribed so far."""

from collections import Counter
from typing import NamedTuple

from pydantic import BaseModel

from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.transcript import join, with_stop
from gistmill_engine.readers.speech.voice import Window, Written
from gistmill_shared.schemas.results import Notice

UNCLEAR = "It could not be made out."
# Less than this is taken for a cough or a laugh.
_LEAST_GAP_SECONDS = 1
_MOST_GAPS_NAMED = 20


class Transcribed(NamedTuple):
    """A window in one language, and what became of it."""

    window: Window
    language: str
    written: Written
    read_by: str = ""
    # Why its unclear parts are left out.
    cause: str = UNCLEAR


class Gap(NamedTuple):
    start_time: float
    end_time: float
    cause: str


class Transcript(BaseModel):
    """The words up to `end_time`. It is stored as the checkpoint, so it is a file format."""

    # The language that is spoken most, and what wrote it.
    read_by: str = ""
    language: str | None = None
    # The seconds of each language, in the order in which they were last heard.
    languages: dict[str, float] = {}
    sound_track: int | None = None
    end_time: float = 0
    words: list[Spoken] = []
    gaps: list[Gap] = []
    warnings: list[Notice] = []

    def add(self, passage: Transcribed) -> None:
        window, language, (words, unclear), read_by, cause = passage
        for part in unclear:
            if part.voiced_seconds >= _LEAST_GAP_SECONDS:
                self._add_gap(Gap(part.start_time, part.end_time, cause))
        if not words:
            return
        before = next(reversed(self.languages), language)
        if self.words and before != language:
            self.words[-1] = with_stop(self.words[-1], before)
            self.words += words
        else:
            join(self.words, words)
        self.languages[language] = self.languages.pop(language, 0) + window.voiced_seconds
        if Counter(self.languages).most_common(1)[0][0] == language:
            self.language, self.read_by = language, read_by

    def _add_gap(self, gap: Gap) -> None:
        last = self.gaps[-1] if self.gaps else None
        if last and last.cause == gap.cause and gap.start_time - last.end_time < 0.1:
            self.gaps[-1] = last._replace(end_time=gap.end_time)
        else:
            self.gaps.append(gap)

    def gap_warnings(self, name: str) -> list[Notice]:
        warnings = []
        for cause in dict.fromkeys(gap.cause for gap in self.gaps):
            spans = [
                f"from {_clock(gap.start_time)} to {_clock(gap.end_time)}"
                for gap in self.gaps
                if gap.cause == cause
            ]
            if (more := len(spans) - _MOST_GAPS_NAMED) > 1:
                spans[_MOST_GAPS_NAMED:] = [f"and in {more} more places"]
            message = f"Speech in {name} is left out {', '.join(spans)}. {cause}"
            warnings.append(Notice(code="speech_left_out", message=message))
        return warnings


def _clock(time: float) -> str:
    minutes, seconds = divmod(round(time), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
