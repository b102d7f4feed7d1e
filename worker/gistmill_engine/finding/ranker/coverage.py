"""How much of what a person's summary would say each sentence adds to those already chosen."""

import numpy as np

from gistmill_engine.arrays import Integers, Scores, earlier_uses, probability
from gistmill_engine.finding.ranker.flaws import flaws
from gistmill_engine.finding.ranker.model import Reading
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text.tokens import Tokens

# Each further use of a term is less likely than the last, by this power of the first's chance.
_FADING = 1.6
# No summary is expected to use one word more often than this.
_USES = np.arange(12)
# Sentences that are chosen for their stop words say little, so fewer are hoped for than expected.
_STOP_WORDS_WANTED = 0.8
# The least log odds of the name of someone who speaks or writes in the text.
_TAKING_PART = 0.5
# Gains are per word, as if each sentence had this many more.
_PADDING = 4
# Gains count for more in working documents, and most in talk, where no few sentences say it all.
_WORTH, _MORE_IF_WORKING, _MORE_IN_TALK = 0.75, 0.6, 1.4


class Coverage:
    """For English. Stop words count too: a summary of speech has few of its "I" and "you"."""

    def __init__(self, outline: Outline, reading: Reading, words: float) -> None:
        """`words` is the summary's length."""
        self._outline = outline
        analysis, tokens = outline.analysis, outline.analysis.tokens
        odds = reading.term_odds.copy()
        if names := " ".join(filter(None, outline.speaker_names)):
            named = analysis.columns_of(names)
            odds[named] = np.maximum(odds[named], _TAKING_PART)
        self._worth = _WORTH + (
            _MORE_IN_TALK if outline.is_talk else _MORE_IF_WORKING * reading.working
        )
        # Row u, column k: the chance that a summary uses term or stop word u more than k times.
        self._chances = np.zeros((len(odds) + len(tokens.forms), len(_USES) + 1))
        self._chances[: len(odds), :-1] = probability(odds)[:, None] ** (1 + _FADING * _USES)
        forms, rates = _stop_word_rates(tokens, reading.stop_word_rates)
        self._chances[len(odds) + forms, :-1] = _more_than(_STOP_WORDS_WANTED * words * rates)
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
        uses = np.minimum(self._used[self._units] + self._earlier_in_row, len(_USES))
        expected = self._outline.analysis.sum_tokens(self._chances[self._units, uses])
        return np.asarray(expected / (self._outline.analysis.words + _PADDING))


def _stop_word_rates(tokens: Tokens, known: dict[str, list[float]]) -> tuple[Integers, Scores]:
    """The text's stop words, and the share of a summary's words that each is expected to be."""
    words = [word for word in known if word in tokens.form_ids]
    forms = np.array([tokens.form_ids[word] for word in words], dtype=np.int64)
    slopes, bases = np.array([known[word] for word in words]).reshape(-1, 2).T
    return forms, slopes * np.bincount(tokens.ids)[forms] / max(len(tokens.ids), 1) + bases


def _more_than(means: Scores) -> Scores:
    """For each Poisson distribution, the chance of more than each number of uses."""
    steps = means[:, None] / np.maximum(_USES, 1)
    steps[:, 0] = np.exp(-means)
    return np.asarray(1 - steps.cumprod(axis=1).cumsum(axis=1))
