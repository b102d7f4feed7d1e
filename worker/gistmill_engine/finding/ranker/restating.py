"""Sentences that say again, in other words, what a chosen one said.

The cosine misses these: it makes little of a text's subject, which is all that they repeat.
"""

import math
from collections.abc import Iterator

from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.cohesion import describes_the_text

# Two sentences may have this share of the shorter one's terms in common at no cost.
_IN_COMMON = 0.35
_COST = 4.0
# With more than this in common, they say the same.
_REPEAT = 0.6
# Short sentences share most of their terms by chance, so each counts as having this many more.
_PADDING = 2
# Two that both say what the text itself does are alike as if they had this much more in common.
_BOTH_ABOUT_THE_TEXT = 0.5


class Restating:
    def __init__(self, analysis: Analysis, working: float) -> None:
        """News and statutes must repeat their terms, so those count as far as it is `working`."""
        self._analysis, self._working = analysis, working
        # By the row of each chosen sentence that matters: its terms, and if it is about the text.
        self._said: dict[int, tuple[set[int], bool]] = {}

    def add(self, row: int) -> None:
        is_about = describes_the_text(self._analysis.texts[row])
        if self._working or is_about:
            self._said[row] = self._terms(row), is_about

    def discount(self, row: int) -> float:
        """What to multiply the sentence's merit by."""
        worst = 0.0
        for _, share, both in self._in_common(row):
            excess = share - _IN_COMMON
            worst = max(worst, excess + _BOTH_ABOUT_THE_TEXT if both else excess * self._working)
        return math.exp(-_COST * worst)

    def is_repeat(self, row: int) -> bool:
        """Only of one before it, since the first to say a thing is the one that introduces it."""
        return any(
            other < row and share > (_IN_COMMON if both else _REPEAT)
            for other, share, both in self._in_common(row)
        )

    def _in_common(self, row: int) -> Iterator[tuple[int, float, bool]]:
        """Each row that was said, the share of terms in common, and if both are about the text."""
        if self._said:
            own, is_about = self._terms(row), describes_the_text(self._analysis.texts[row])
            for other, (terms, was_about) in self._said.items():
                fewest = min(len(own), len(terms))
                yield other, len(own & terms) / (fewest + _PADDING), is_about and was_about

    def _terms(self, row: int) -> set[int]:
        _, columns, _, offsets = self._analysis.entries
        return set(columns[offsets[row] : offsets[row + 1]].tolist())
