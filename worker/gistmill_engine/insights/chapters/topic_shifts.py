"""Where the topic shifts: Bayesian segmentation (Eisenstein and Barzilay 2008).

Each stretch draws its terms from a distribution of its own. The cuts are those that make the text
most probable, which is where one set of repeated terms gives way to another.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Integers, Scores, earlier_uses

# The Dirichlet prior's total, spread evenly over the terms. No term gets more than 1.
_PRIOR = 400.0
# Costs and gains are natural logarithms of probability.
_CUT_COST = 8.0
# A cut must also gain this share of what the text's cuts gain on average. So a collection is cut
# between its stories, and one story between its parts.
_SHARE_OF_MEAN_GAIN = 0.3
_MIN_TERMS = 24
# The search is quadratic in the places tried, so a long text is cut coarsely and then adjusted.
_MAX_PLACES = 400


@dataclass(frozen=True)
class _Text:
    """Each row's distinct terms end to end, where each row starts, and what a cut there costs."""

    terms: Integers
    offsets: Integers
    costs: Scores
    term_prior: float
    # By a stretch's length: the log of what its terms' chances are divided by.
    divisors: Scores


def find_shifts(columns: Integers, offsets: Integers, costs: Scores, sizes: Scores) -> list[int]:
    """The rows at which a new topic starts, row 0 included.

    Row r has the terms columns[offsets[r] : offsets[r + 1]]. A cut before it has a cost, as the
    logarithm of a probability. A stretch whose `sizes` add up to more than 1 is cut again, however
    slight its shifts.
    """
    if len(columns) < 2 * _MIN_TERMS:
        return [0]
    distinct, terms = np.unique(columns, return_inverse=True)
    prior = min(_PRIOR, len(distinct))
    divisors = np.append(0, np.log(prior + np.arange(len(terms))).cumsum())
    text = _Text(terms, offsets, costs, prior / len(distinct), divisors)
    rows = np.append(np.arange(0, len(sizes), -(-len(sizes) // _MAX_PLACES)), len(sizes))
    # A place stands for the rows around it, and the adjustment will find the cheapest of them.
    places = _choose(_stretch_table(text, rows), np.minimum.reduceat(text.costs, rows[:-1]))
    cuts: list[int] = rows[places].tolist()
    for index in range(1, len(cuts) - 1):
        first = cuts[index - 1]
        cuts[index] = first + int(_cut_merits(text, first, cuts[index + 1]).argmax())
    return [row for first, last in pairwise(cuts) for row in _divide(text, sizes, first, last)]


def _stretch_table(text: _Text, rows: Integers) -> Scores:
    """The log probability of the stretch between each two of `rows`."""
    offsets = text.offsets[rows]
    table = np.full((len(rows), len(rows)), -np.inf)
    # Single precision halves the memory that each pass goes through.
    uses = earlier_uses(text.terms).astype(np.float32)
    earlier = np.zeros(text.terms.max() + 1, np.float32)
    for place, start in enumerate(offsets[:-1]):
        within = uses[start:] - earlier.take(text.terms[start:])
        table[place, place:] = _log_probabilities(text, within, offsets[place:] - start)
        np.add.at(earlier, text.terms[start : offsets[place + 1]], np.float32(1))
    return table


def _choose(stretches: Scores, costs: Scores) -> Integers:
    cut_cost = _CUT_COST
    while len(places := _best_path(stretches, costs + cut_cost)) > 2:
        before, at, after = places[:-2], places[1:-1], places[2:]
        gains = stretches[before, at] + stretches[at, after] - stretches[before, after]
        if _SHARE_OF_MEAN_GAIN * gains.mean() <= cut_cost:
            break
        cut_cost = _SHARE_OF_MEAN_GAIN * gains.mean()
    return places


def _best_path(stretches: Scores, costs: Scores) -> Integers:
    """The best places to cut, both ends included, by dynamic programming."""
    best, came_from = np.zeros(len(stretches)), [0]
    for end in range(1, len(stretches)):
        totals = best[:end] - costs[:end] + stretches[:end, end]
        came_from.append(int(totals.argmax()))
        best[end] = totals[came_from[end]]
    places = [len(stretches) - 1]
    while places[-1]:
        places.append(came_from[places[-1]])
    return np.array(places[::-1])


def _divide(text: _Text, sizes: Scores, first: int, last: int) -> Iterator[int]:
    reach = sizes[first:last].cumsum()
    if reach[-1] > 1:
        central = np.abs((reach - sizes[first:last]) / reach[-1] - 0.5) < 0.3
        if cut := int(np.where(central, _cut_merits(text, first, last), -np.inf).argmax()):
            yield from _divide(text, sizes, first, first + cut)
            yield from _divide(text, sizes, first + cut, last)
            return
    yield first


def _cut_merits(text: _Text, first: int, last: int) -> Scores:
    """How good one cut would be before each row from `first` up to `last`."""
    terms = text.terms[text.offsets[first] : text.offsets[last]]
    lengths = text.offsets[first:last] - text.offsets[first]
    before = _log_probabilities(text, earlier_uses(terms), lengths)
    after = _log_probabilities(text, earlier_uses(terms[::-1]), len(terms) - lengths)
    return before + after - text.costs[first:last]


def _log_probabilities(
    text: _Text, uses: NDArray[np.float32] | Integers, lengths: Integers
) -> Scores:
    """Of each prefix of a stretch. `uses` has how often each of its terms came earlier in it."""
    if len(uses) < _MIN_TERMS:
        return np.full(len(lengths), -np.inf)
    numerators = np.log(uses + text.term_prior).cumsum(dtype=float)[lengths - 1]
    return np.where(lengths >= _MIN_TERMS, numerators - text.divisors[lengths], -np.inf)
