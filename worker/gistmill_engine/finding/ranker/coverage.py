"""How much of what a person's summary would say each sentence adds to those already chosen."""

import numpy as np

from gistmill_engine.arrays import Scores, earlier_uses, probability
from gistmill_engine.finding.ranker.flaws import flaws
from gistmill_engine.finding.ranker.model import USES, Reading
from gistmill_engine.finding.ranker.outline import Outline

# Each further use of a term is less likely than the last, by this power of the first's chance.
_FADING = 1.3
# Past this many words, a summary has room to say its terms more often.
_PARAGRAPH = 150
# The ranker learnt from single sources. A term's odds rise by this power of how many have it.
_ECHO = 0.5
# The least log odds of the name of someone who speaks or writes in the text.
_TAKING_PART = 0.5
# Gains are per word, as if each sentence had this many more.
_PADDING = 4
# Gains count for more in talk and in working documents, where no few sentences say it all.
_WORTH, _MORE_WORTH = 0.75, 0.6


class Coverage:
    """For English. Stop words count too: a summary of speech has few of its "I" and "you"."""

    def __init__(self, outline: Outline, reading: Reading, words: int | None) -> None:
        self._outline = outline
        analysis, tokens = outline.analysis, outline.analysis.tokens
        odds = reading.term_odds + _ECHO * np.log(analysis.sum_by_term(outline.new_to_source))
        if names := " ".join(filter(None, outline.speaker_names)):
            named = analysis.columns_of(names)
            odds[named] = np.maximum(odds[named], _TAKING_PART)
        loose = max(outline.is_spoken, reading.working)
        self._worth = _WORTH + loose * _MORE_WORTH
        # Row u, column k: the chance that a summary uses term or stop word u more than k times.
        self._chances = np.zeros((len(odds) + len(tokens.forms), USES + 1))
        powers = 1 + _FADING * min(_PARAGRAPH / (words or 1), 1) * np.arange(USES)
        self._chances[: len(odds), :USES] = probability(odds)[:, None] ** powers
        for word, chances in reading.stop_word_uses.items():
            if word in tokens.form_ids:
                self._chances[len(odds) + tokens.form_ids[word], :USES] = chances
        self._units = np.where(tokens.columns >= 0, tokens.columns, len(odds) + tokens.ids)
        self._used = np.zeros(len(self._chances), dtype=np.int64)

        self._earlier_in_row = earlier_uses(tokens.rows * len(self._chances) + self._units)
        self._flaws = flaws(outline)
        self._spread = self._per_word().std() + 0.005

    def gains(self) -> Scores:
        """The log of what to multiply each score by. It is less for a flawed sentence."""
        return np.asarray(self._worth * (self._per_word() / self._spread - self._flaws / 2))

    def add(self, row: int) -> None:
        offsets = self._outline.analysis.tokens.offsets
        np.add.at(self._used, self._units[offsets[row] : offsets[row + 1]], 1)

    def _per_word(self) -> Scores:
        uses = np.minimum(self._used[self._units] + self._earlier_in_row, USES)
        expected = self._outline.analysis.sum_tokens(self._chances[self._units, uses])
        return np.asarray(expected / (self._outline.analysis.words + _PADDING))
