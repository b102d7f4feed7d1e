"""Choosing among the rewritten sentences so that the summary is of the length asked for."""

from collections.abc import Sequence

from gistmill_engine.arrays import Scores
from gistmill_engine.text.tokens import count_words, terms_of
from gistmill_engine.writing.evidence import Claim

_REPEAT_SHARE = 0.8


def fit(
    passages: Sequence[Sequence[Claim]], most: int, in_words: bool, relevance: Scores | None
) -> list[Claim]:
    """At most `most` words or sentences, in the order written, with nothing said twice.

    Each passage gives its first sentence before any gives its second, so that all of the text has
    a say. Given the rows' `relevance` to a query, that decides instead.
    """
    claims = {
        (index, position): claim
        for index, passage in enumerate(passages)
        for position, claim in enumerate(passage)
    }

    def turn(place: tuple[int, int]) -> tuple[float, int]:
        merit = 0 if relevance is None else relevance[claims[place].rows].max()
        return -merit, place[1]

    kept: dict[tuple[int, int], set[str]] = {}
    for place in sorted(claims, key=turn):
        claim = claims[place]
        terms = set(terms_of(claim.text, "en"))
        said = (at for at in kept if len(terms & kept[at]) >= _REPEAT_SHARE * len(terms))
        cost = count_words(claim.text) if in_words else 1
        if earlier := next(said, None):
            caught = dict.fromkeys(claims[earlier].unsupported + claim.unsupported)
            claims[earlier] = claims[earlier]._replace(unsupported=list(caught))
        elif cost <= most:
            kept[place] = terms
            most -= cost
    return [claims[place] for place in sorted(kept)]
