"""Choosing among the written sentences so that the summary is of the length asked for."""

from collections.abc import Callable, Sequence

from gistmill_engine.arrays import Scores
from gistmill_engine.text.tokens import count_words, terms_of
from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.checking.references import opens_with_pronoun
from gistmill_engine.writing.claims import Claim

_REPEAT_SHARE = 0.8


class Tally:
    """A summary as it fills, with nothing said twice. `room` is in words or in sentences."""

    def __init__(self, brief: Brief, room: int) -> None:
        self.room = room
        self.claims: list[Claim] = []
        self._brief = brief
        self._terms: list[set[str]] = []

    def is_repeat(self, claim: Claim) -> bool:
        """What was caught in a repeat is noted on the sentence that it repeats."""
        terms = self._terms_of(claim)
        for at, earlier in enumerate(self.claims):
            if len(terms & self._terms[at]) >= _REPEAT_SHARE * len(terms):
                caught = dict.fromkeys([*earlier.unsupported, *claim.unsupported])
                self.claims[at] = earlier._replace(unsupported=list(caught))
                return True
        return False

    def add(self, claim: Claim) -> bool:
        """Whether there was room for it."""
        cost = _cost(self._brief, claim)
        if cost > self.room:
            return False
        self.room -= cost
        self.claims.append(claim)
        self._terms.append(self._terms_of(claim))
        return True

    def _terms_of(self, claim: Claim) -> set[str]:
        return set(terms_of(claim.text, self._brief.language)) or {claim.text}


def fit(
    brief: Brief, passages: Sequence[Sequence[Claim]], relevance: Scores | None = None
) -> list[Claim]:
    """As many as the length allows, in the order written.

    Each passage gives its best sentence before any gives its second, so that all of the text has
    a say. Given the rows' `relevance` to a query, that decides instead.
    """
    ranks = [_ranks(brief, passage) for passage in passages]
    claims = {
        (index, position): claim
        for index, passage in enumerate(passages)
        for position, claim in enumerate(passage)
    }

    def turn(place: tuple[int, int]) -> tuple[float, int]:
        merit = 0 if relevance is None else relevance[claims[place].rows].max()
        return -merit, ranks[place[0]][place[1]]

    tally = Tally(brief, brief.options.words or len(brief.extract))
    places = [
        place
        for place in sorted(claims, key=turn)
        if not tally.is_repeat(claims[place]) and tally.add(claims[place])
    ]
    kept = dict(zip(places, tally.claims, strict=True))
    return [kept[place] for place in sorted(kept)]


def _ranks(brief: Brief, passage: Sequence[Claim]) -> dict[int, int]:
    """By position: the opener, the rest as `auto` rates their support, and then any in doubt."""

    def order(at: int) -> tuple[bool, bool, float]:
        claim = passage[at]
        return at > 0, claim.fault == "not_supported", -brief.scores[claim.rows].max()

    return {at: rank for rank, at in enumerate(sorted(range(len(passage)), key=order))}


def made_up(brief: Brief, claims: Sequence[Claim], quote: Callable[[int], Claim]) -> list[Claim]:
    """Where the model wrote too little, the best of `auto`'s sentences that say something else."""
    used = {row for claim in claims for row in claim.rows}
    told = {claim.rows[0] for claim in claims}
    claims = list(claims)
    room = (brief.options.words or len(brief.extract)) - sum(_cost(brief, own) for own in claims)
    spare = sorted(
        set(brief.extract) - told, key=lambda row: (row in used, -brief.scores[row], row)
    )
    for quotation in map(quote, spare):
        if claims and _cost(brief, quotation) > room:
            continue
        room -= _cost(brief, quotation)
        # Never before a sentence that leans on the one before it.
        later = (
            at
            for at, claim in enumerate(claims)
            if at and claim.rows[0] > quotation.rows[0] and not opens_with_pronoun(claim.text)
        )
        claims.insert(next(later, len(claims)), quotation)
    return claims


def _cost(brief: Brief, claim: Claim) -> int:
    return count_words(claim.text) if brief.options.words else 1
