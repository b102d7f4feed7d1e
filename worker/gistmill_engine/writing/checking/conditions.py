"""What an entailment model lets pass: a lost condition, advice as a duty, and a plan as a fact."""

import re
from collections.abc import Iterable, Sequence

from gistmill_engine.text.tokens import terms_of

_CONDITION = re.compile(
    r"\b(?:(?<!be )(?<!is )(?<!are )subject to|provided,? (?:however, )?that|on condition"
    r"|conditional (?:up)?on|contingent (?:up)?on|unless|except|(?:so|as) long as"
    r"|in the event (?:that|of)|(?<!even )(?<!as )if(?! (?:you|I|we|any,|not,)\W))\b"
    r"(?P<terms>[^,;.]*)",
    re.IGNORECASE,
)
_STILL_CONDITIONAL = re.compile(
    r"\b(?:subject to|provided|condition\w*|contingent|depend\w*|unless|except\w*|long as|if|only"
    r"|in the event|in case|once|upon|until|when|whenever|where|in (?:return|exchange)|assuming)\b",
    re.IGNORECASE,
)
_BINDING = re.compile(
    r"\b(?:shall|must|may|will|would|can|cannot|agrees?|grants?|entitled|liable|required)\b"
)
_DUTY = re.compile(r"\b(?:must|shall|require[ds]?|mandatory|(?:ha(?:s|ve)|needs?) to)\b", re.I)
_ADVICE = re.compile(r"\b(?:should|may|[Pp]refer\w*|[Rr]ecommend\w*|encouraged|optional)\b")
_TO_COME = re.compile(
    r"(?:\b(?:will|going to|(?:expect|anticipate|forecast|intend)s?|(?:is|are) expected"
    r"|(?:plan|aim|hope)s? to)|['’]ll)\b"
)
_STILL_TO_COME = re.compile(
    r"\b(?:shall|must|may|might|[cw]ould|should|can|due|next|future|outlook|(?:set|likely|about) to"
    r"|(?:plan|aim|hop|project|predict|estimat|target|promis|agree|decid|schedul|expect|guid"
    r"|anticipat|forecast|intend)\w*)\b",
    re.IGNORECASE,
)
# A verb in the past, with the word on either side.
_PAST = re.compile(r"\w+ (?:was|were|ha(?:s|ve|d) been|rose|fell|grew|[a-z]{3,}ed)\b(?= ?(\w*))")
# A sentence with this share of its terms from the rest of its support is telling that rest.
_MAIN_SHARE = 0.5
# So many terms after "will" or "expect" say what is to come.
_PLANNED_TERMS = 2


def drops_condition(sentence: str, support: str) -> bool:
    conditions = [found["terms"] for found in _CONDITION.finditer(support)]
    main = _CONDITION.sub(" ", support)
    if not conditions or not _BINDING.search(main) or _STILL_CONDITIONAL.search(sentence):
        return False
    told, main_terms = set(terms_of(sentence, "en")), set(terms_of(main, "en"))
    if len(told & main_terms) < _MAIN_SHARE * len(told):
        return False
    own = [set(terms_of(condition, "en")) - main_terms for condition in conditions]
    return any(terms and 2 * len(told & terms) < len(terms) for terms in own)


def makes_a_duty(sentence: str, support: Iterable[str]) -> bool:
    """Whether it says "must" of something that its support only advises or allows."""
    if not _DUTY.search(sentence) or _ADVICE.search(sentence):
        return False
    return any(_ADVICE.search(text) and not _DUTY.search(text) for text in support)


def makes_a_fact(sentence: str, support: Sequence[str]) -> bool:
    """Whether it tells as done what its best support only plans or expects."""
    ahead = _TO_COME.search(support[0])
    if not ahead or _TO_COME.search(sentence) or _STILL_TO_COME.search(sentence):
        return False
    planned = terms_of(support[0][ahead.end() :], "en")[:_PLANNED_TERMS]
    done = terms_of(" ".join([support[0][: ahead.start()], *support[1:]]), "en")
    told = " ".join(f"{past[0]} {past[1]}" for past in _PAST.finditer(sentence))
    return not set(planned).difference(done).isdisjoint(terms_of(told, "en"))
