"""What each sentence would add to those chosen so far, so that a summary does not repeat."""

import numpy as np

from gistmill_engine.arrays import Flags, Scores
from gistmill_engine.finding.ranker.coverage import Coverage
from gistmill_engine.finding.ranker.judge import is_boilerplate
from gistmill_engine.finding.ranker.model import Reading, reading_of
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.finding.ranker.restating import Restating
from gistmill_engine.finding.weighing import FEWEST_WORDS, Weigher
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.cohesion import lead_in, points_back, refers_back
from gistmill_shared.schemas.options import Options

# A sentence's merit is its score times these.
# The first is a log, by the cosine with one that is chosen. Past the bend, it soon says the same.
_DISCOUNT = np.array([0, 0.45, 1]), np.array([0, -0.45, -4.3])
_AS_OPENER, _AFTER_A_GAP = 0.3, 0.9
# What "he" or "that" stands for is lost where the last sentence chosen is further back than this.
_REACH, _OUT_OF_REACH = 3, 0.55
# In a pile of brief sources, such as reviews, "it" is what they are all about.
_BRIEF, _FEW_SOURCES = 10, 3
# Once a stretch of the text has given two sentences, each further one makes the next less likely.
_STRETCH, _FAIR_SHARE, _CROWDING = 0.1, 2, 0.25

# Several sources should each be heard, so the others make way for one that has not been.
_ALREADY_HEARD = 0.4
# So should those who write in a thread.
_SENDER_HEARD = 0.25
# Room that is left over goes only to a sentence that is nearly as good as the best that remains.
_WORTH_THE_ROOM = 0.5
# With no length to fill, a sentence over these log odds of being unfit is left out. Spared are the
# best few, and the fittest share of a text such as a talk, where little stands alone.
_DOUBTFUL, _SAID_ANYWAY, _FITTEST = -1.1, 3, 0.04
_WORDS_A_SECOND = 2.5


class VarietyWeigher(Weigher):
    def __init__(
        self, analysis: Analysis, scores: Scores, options: Options, reading: Reading | None = None
    ) -> None:
        """Cross-validation gives a `reading` by its own ranker."""
        super().__init__(analysis, scores, options)
        self._reading = reading = reading or reading_of(analysis)
        self._is_query = bool(options.query)
        self._is_open_ended = not (options.words or options.seconds)
        self._scores, self._discount = scores, np.zeros(len(scores))
        # A query asks for one part of the text. Otherwise a summary should span it.
        self._crowding = 0 if options.query else _CROWDING
        self._crowd, self._picks = np.zeros(len(scores)), 0
        distances = np.abs(np.arange(-len(scores), len(scores)))
        self._nearness = np.exp(-distances / (_STRETCH * len(scores)))
        self._turns = np.ones(len(scores))
        self._as_heard = 1 if options.query else _ALREADY_HEARD
        has_senders = analysis.has_messages and not options.query
        self._senders = Outline(analysis).speakers if has_senders else None
        # Where every word is paid for, what counts is how much each adds.
        words = options.words or _WORDS_A_SECOND * (options.seconds or 0)
        self._coverage = (
            Coverage(Outline(analysis), reading, words)
            if words and not options.query and analysis.language == "en"
            else None
        )
        self._restating = None if options.query else Restating(analysis, reading.working)
        self.merit = self._weigh()

    def best(self, among: Flags, chosen: list[int]) -> int:
        merit = np.where(among, self.merit, -1.0)
        # Only a sentence that would otherwise win is read, to see what it depends on.
        read: set[int] = set()
        while (row := int(merit.argmax())) not in read and len(read) < 50:
            read.add(row)
            if row - 1 not in chosen and points_back(self._analysis, row):
                merit[row] *= self._without_the_one_before(row, chosen)
            if self._restating:
                merit[row] *= self._restating.discount(row)
        return row

    def _without_the_one_before(self, row: int, chosen: list[int]) -> float:
        if self._is_query:
            return _AFTER_A_GAP
        own = self._analysis.source_rows[self._analysis.sources[row]]
        if own.stop - own.start <= _BRIEF and len(self._analysis.documents) > _FEW_SOURCES:
            return _AFTER_A_GAP if refers_back(self._analysis, row) else _AS_OPENER
        before = [each for each in chosen if own.start <= each < row]
        if not before:
            return _AS_OPENER
        is_lost = row - max(before) > _REACH and refers_back(self._analysis, row)
        return _OUT_OF_REACH if is_lost else _AFTER_A_GAP

    def is_padding(self, row: int, too_long: Flags) -> bool:
        passed_over = self.merit.max(where=too_long, initial=0)
        if self._analysis.words[row] < FEWEST_WORDS:
            return bool(too_long.any())
        return bool(self.merit[row] < _WORTH_THE_ROOM * passed_over)

    def worth_saying(self) -> Flags:
        # "Thanks, it is great!" may be all that one of several reviews says.
        is_wanted = self._is_query or len(self._analysis.documents) > 1
        worth = ~is_boilerplate(self._scores)
        if self._is_open_ended:
            unfit = self._reading.unfit
            fit = unfit <= max(_DOUBTFUL, np.sort(unfit)[int(_FITTEST * len(unfit))])
            fit[(self._scores * self._analysis.distinct).argsort()[-_SAID_ANYWAY:]] = True
            worth &= fit
        return worth | is_wanted

    def is_better_unsaid(self, row: int) -> bool:
        """A repeat, or a line that only leads to a list. Its items bring it if they need it."""
        if not (self._restating and self._is_open_ended):
            return False
        return self._analysis.texts[row].endswith(":") or self._restating.is_repeat(row)

    def needs(self, row: int) -> int | None:
        return lead_in(self._analysis, row)

    def still_worth_trying(self) -> Flags:
        return np.zeros(len(self.merit), dtype=bool)

    def add(self, row: int) -> None:
        """Discounts what is like it: maximal marginal relevance (Carbonell and Goldstein 1998)."""
        likeness = self._analysis.likeness_to(row)
        np.minimum(self._discount, np.interp(likeness, *_DISCOUNT), out=self._discount)
        self._crowd += self._nearness[len(likeness) - row : 2 * len(likeness) - row]
        self._picks += 1
        self._turns[self._analysis.source_rows[self._analysis.sources[row]]] = self._as_heard
        if self._senders is not None:
            is_theirs = self._senders == self._senders[row]
            self._scores = self._scores * np.where(is_theirs, _SENDER_HEARD, 1)
        if self._restating:
            self._restating.add(row)
        if self._coverage:
            self._coverage.add(row)
        self.merit = self._weigh()

    def _weigh(self) -> Scores:
        discount = self._discount
        if self._picks > _FAIR_SHARE:
            excess = np.maximum(self._crowd - _FAIR_SHARE, 0)
            discount = discount - self._crowding / max(self._picks / 10, 1) * excess
        if self._coverage:
            discount = discount + self._coverage.gains()
        return self._scores * self._turns * np.exp(discount)
