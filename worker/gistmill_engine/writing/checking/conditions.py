"""What an entailment model lets pass: a duty without its condition, and advice told as a duty."""

import re
from collections.abc import Iterable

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
# A sentence with this share of its terms from the rest of its support is telling that rest.
_MAIN_SHARE = 0.5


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
