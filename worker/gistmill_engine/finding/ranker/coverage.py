"""How much of what a person's summary would say each sentence adds to those already chosen."""

import numpy as np

from gistmill_engine.arrays import Scores, earlier_uses, probability
from gistmill_engine.finding.ranker import features
from gistmill_engine.finding.ranker.flaws import flaws
from gistmill_engine.finding.ranker.judge import working_share
from gistmill_engine.finding.ranker.model import USES, Ranker, centred
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text.analysis import Analysis

# Each further use of a term is less likely than the last, by this power of the first's chance.
_FADING = 1.3
# Gains are per word, as if each sentence had this many more.
_PADDING = 4
# Gains count for more in talk and in working documents, where no few sentences say it all.
_WORTH, _MORE_WORTH = 0.75, 0.6


class Coverage:
    """For English. Stop words count too: a summary of speech has few of its "I" and "you"."""

    def __init__(self, analysis: Analysis, model: Ranker) -> None:
        self._outline = outline = Outline(analysis)
        tokens = analysis.tokens
        of_terms = features.of_terms(outline) | features.of_text(outline)
        summary, *_, working = model.wording(outline)
        odds = model.english_odds(outline, of_terms, centred(summary))
        loose = 1 if outline.is_spoken else working_share(working)
        self._worth = _WORTH + loose * _MORE_WORTH
        # Row u, column k: the chance that a summary uses term or stop word u more than k times.
        self._chances = np.zeros((len(odds) + len(tokens.forms), USES + 1))
        powers = 1 + _FADING * np.arange(USES)
        self._chances[: len(odds), :USES] = probability(odds)[:, None] ** powers
        kind = "spoken" if outline.is_spoken else "written"
        for word, chances in model.stop_word_uses[kind].items():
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
