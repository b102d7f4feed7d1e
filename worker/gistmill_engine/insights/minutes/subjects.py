"""What a sentence is about, and whether it says so itself or points to what came before."""

import re

from gistmill_engine.insights.minutes.cues import WORK
from gistmill_engine.insights.minutes.dates import WHEN
from gistmill_engine.text.tokens import terms_of

# Words that agree or promise, and do not say to what.
_EMPTY = frozenset(
    """
    absolutely actually agree ahead alright approve back best carry change course decide decision
    deal definitely fine first go gonna good great handle happy idea just know leave let let's like
    look make mean mind motion need now ok okay perfect plan please problem really right say scratch
    sense settle sound straight away sure take thank thanks thing think try want way well work yeah
    point finally soon later yep yes sorry asap pls certainly basically maybe probably
    stuff something
    care get consider i'll we'll aye favor favour oppose pass second unanimously objection
    """.split()
)
_PRONOUN = re.compile(
    r"\b(?!(?-i:IT)\b)(?:it(?! is\W*$|(?:'s| is| was| has been) \w+ (?:that|to)\b)"
    r"|her(?=\W*$| (?:up|to|about|on)\b)"
    r"|(?:them|him)(?! (?:the|an?|our|my|some) )|(?<!said )(?:they|s?he)"
    r"|(?:this|that|these|those|one|both)"
    r"(?=\W*$|[,;]|'s| (?:is|was|will|up|out|over|off|to|by|for|in|on|with|then|now|too|and|as"
    r"|later|right|first|done|once|when|before|myself|instead|again|one"
    r"|until|after|because|offline|forward|back|down|around|here|there)\b)"
    r"|(?:a look|the link)\b(?! (?:at|to|into|for|of)\b))\b",
    re.IGNORECASE,
)


def subject_of(text: str) -> set[str]:
    """The terms that say what a sentence is about."""
    return set(terms_of(WHEN.sub("", text), "en")) - _EMPTY


def points_back(text: str) -> bool:
    """Whether it has a pronoun for something that it does not name: "Put it in the wiki"."""
    text = " ".join(WHEN.sub("", text).split())
    pronoun = _PRONOUN.search(text)
    if not pronoun:
        return False
    # One word before it is the verb, and one with a capital is who does it.
    named = subject_of(re.sub(r"^[A-Z]\w+(?= will| to |,? c[ao])", "", text[: pronoun.start()]))
    return len(named) < 2 or named <= set(WORK)
