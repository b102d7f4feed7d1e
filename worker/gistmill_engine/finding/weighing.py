"""What each sentence is worth while a summary is being filled. Here, its score stands."""

import numpy as np

from gistmill_engine.arrays import Flags, Scores
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.schemas.options import Options

FEWEST_WORDS = 5


class Weigher:
    def __init__(self, analysis: Analysis, scores: Scores, options: Options) -> None:
        self._analysis = analysis
        self.merit = scores

    def best(self, among: Flags, chosen: list[int]) -> int:
        return int(np.where(among, self.merit, -1.0).argmax())

    def worth_saying(self) -> Flags:
        """Unless its sentences are counted, a summary is cut short rather than take any other."""
        return np.ones(len(self.merit), dtype=bool)

    def is_better_unsaid(self, row: int) -> bool:
        """As `worth_saying`, for what is known only when the sentence comes up."""
        return False

    def needs(self, row: int) -> int | None:
        """The sentence that this one may not be quoted without."""
        return None

    def add(self, row: int) -> None:
        """The sentence has been chosen."""

    def is_padding(self, row: int, too_long: Flags) -> bool:
        """Whether the sentence would be there only because better ones no longer fit."""
        passed_over = self.merit.max(where=too_long, initial=0)
        return bool(self._analysis.words[row] < FEWEST_WORDS and passed_over > self.merit[row])

    def still_worth_trying(self) -> Flags:
        """The sentences that may fill the room that is left, once one has proved to be padding."""
        return self._analysis.words >= FEWEST_WORDS
