"""Which sentences are boilerplate, unfit to quote or the point, as learnt from working documents.

The other networks learn from reference summaries, which few kinds of text have. The judge learns
from labelled sentences of contracts, calls, filings, threads and the like, and has more say the
more a text reads like those.
"""

from typing import NamedTuple

import numpy as np

from gistmill_engine.arrays import Flags, Scores, probability
from gistmill_engine.finding.ranker.features import Features, nearby, standard
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text import characters

_POINT_WORTH = 1.6
# Below these log odds, one sentence is no more the point than another.
_NO_POINT = -4
_RANK_KEPT = 0.7
# One bad sentence spoils a summary, so even a small chance of one costs, down to these log odds.
_SURELY_FIT = -4
_BOILERPLATE_COST = 3.0
# Past this chance, a sentence ranks so far below all others that its score is next to nothing.
_PLAINLY, _RULED_OUT, _NEXT_TO_NOTHING = 0.8, 30, 1e-6
_ENDING, _HANGING = characters.table_of('.!?"”'), characters.table_of(",;:…")


class Verdict(NamedTuple):
    # For each sentence: the log of its odds of being boilerplate, of being unfit to quote alone
    # for any reason, such as being a fragment or pointing back, and of being the point.
    boilerplate: Scores
    unfit: Scores
    point: Scores
    # From 0 to 1: how far the text reads as a working document.
    working: float

    def revised(self, ranks: Scores, is_spoken: bool) -> Scores:
        # A doubtful case, such as a definition, is spared in a statute but not in a contract.
        chance = probability(3 * self.boilerplate - 1.5 + max(self.working, is_spoken))
        cost = _BOILERPLATE_COST * (1 + self.working) * chance + _RULED_OUT * (chance > _PLAINLY)
        if not self.working:
            return np.asarray(ranks - cost)
        doubt = np.logaddexp(self.unfit, _SURELY_FIT) + np.logaddexp(self.boilerplate, _SURELY_FIT)
        judged = _RANK_KEPT * ranks + _POINT_WORTH * np.logaddexp(self.point, _NO_POINT) - doubt
        return np.asarray(ranks + self.working * (judged - ranks) - cost)


def is_boilerplate(scores: Scores) -> Flags:
    """From the scores of `auto`. Never all of a text, since they are shares of the best."""
    return scores < _NEXT_TO_NOTHING


def working_share(wording: Scores) -> float:
    return min(max(2 * float(np.add.reduce(wording)) / len(wording) + 0.5, 0), 1)


def evidence(outline: Outline, boilerplate: Scores, unclear: Scores, point: Scores) -> Features:
    """What the judge is told of any text, beside the other features. The three are from wording."""
    originals, closing = outline.analysis.originals, outline.closing
    return {
        "boilerplate": boilerplate,
        "boilerplate_nearby": nearby(boilerplate, 3),
        "boilerplate_of_section": outline.section.mean(boilerplate),
        "unclear": unclear,
        "point": point,
        "copies": np.log(np.bincount(originals)[originals]),
        "ending": 1.0 * _ENDING.take(closing, mode="clip") - _HANGING.take(closing, mode="clip"),
    }


def further_evidence(outline: Outline, ranks: Scores, known: Features) -> Features:
    """What it needs beyond `evidence` to find the point, and what is unfit to quote."""
    point, unclear, ending = (np.asarray(known[name]) for name in ("point", "unclear", "ending"))
    return {
        "rank": standard(ranks),
        "unclear_nearby": nearby(unclear, 3),
        "point_in_text": standard(point),
        "point_nearby": nearby(point, 3),
        "opens_block": outline.opens_block,
        "block_size": np.log(np.minimum(outline.block.size, 20)),
        "ending_before": np.concatenate(([1], ending[:-1])),
        "text_endings": float(np.add.reduce(ending)) / len(ending),
        "open_bracket": outline.marks["bracket"] % 2,
    }
