"""English sentences that cannot stand alone: acknowledgements, and those that need another."""

import re

import numpy as np

from gistmill_engine.arrays import Flags
from gistmill_engine.patterns import lazy
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.stop_words import FILLERS

_ACKNOWLEDGEMENTS = FILLERS | frozenset(
    """
    yes no right sure exactly absolutely true cool great good fine nice wow well so hi hello bye
    thanks thank sorry
    """.split()
)
# What "this" can be said of with nothing before it.
_THE_TEXT_ITSELF = "|".join(
    """
    paper article report study work act bill document book chapter case appeal talk video guide
    note post week month quarter year morning afternoon meeting product court agreement contract
    lease licen[cs]e policy notice rule order action proposal pep rfc memo specification manual
    handbook lecture course episode letter invention disclosure project terms release incident
    """.split()
)
_GOES_ON = lazy(
    r"""\W*(?:
        however|but|yet|and|or|also|moreover|furthermore|then|nevertheless|nonetheless|therefore
        |thus|hence|instead|meanwhile|additionally|finally|besides|consequently|similarly|likewise
        |otherwise|secondly|thirdly|in\ addition,|in\ contrast,|as\ a\ result,|for\ example
        |for\ instance|on\ the\ other\ hand|(?:still|second|third|next),
    )(?![\w-])""",
    re.IGNORECASE | re.VERBOSE,
)
# After at most a short opening, such as "So", "In 1804," or "At".
_REFERS_BACK = lazy(
    rf"""\W*(?:(?i:and|but|so|now|well|then|or|also|because|again|yeah|okay|um|uh),?\ )*
    (?:(?!If|When|For|As)[A-Z][a-z]+(?:\ [a-z\d]+){{0,3}},\ )?(?!IT\b)
    (?i:
        he|she|they|his|her|their|its|the\ (?:latter|former(?=\ (?:is|was|has))|other)
      | it(?!(?:\ is|\ was|['’]s|\ \w+\ be)(?:\ [\w'’-]+){{1,4}}?\ (?:to|that|whether|if|how)\b
            |\ (?:seems|appears|turn|looks|takes))
      | (?:(?:in|at|on|for|by|with|from|under|after|during|to|of|given|despite|all|each|one|both
            |some|many|most|none|based)\ ){{0,2}}
        (?:that|such|those(?!\ who)|th(?:is|ese)(?!\ (?:\w+\ )?(?:{_THE_TEXT_ITSELF})\b))
    )(?![\w-])""",
    re.VERBOSE,
)
_NAMES_THE_TEXT = lazy(
    r"(?:[\w,]+ ){0,5}?(?:[Tt]his|[Tt]he present|[Oo]ur|[Mm]y) (?:paper|article|report|study|work"
    r"|document|chapter|talk|video|guide|post|memo|lecture|episode|invention|disclosure|testimony)\b"
)
_UNNAMED_SPEAKER = lazy(r"[\"”’'] (?:he|she|they) (?:said|says|told|added|wrote|explained)\b")
_LIMITS = lazy(
    r"\b(?:if|unless|provided|subject|except\w*|exclu\w+|conditions?|when|only|no|not|never|neither"
    r"|cannot|may|must|shall|prohibited|forbidden)\b|n['’]t\b",
    re.IGNORECASE,
)
_ENUMERATED = lazy(r"\(?(?:[a-z]|[ivx]+|\d+)\)")
_LONGEST_LIST = 30


def is_filler(analysis: Analysis) -> Flags:
    """Such as "Yeah." and "Okay, right". None is, in a text that has nothing else."""
    count, tokens = analysis.sentence_count, analysis.tokens
    if analysis.language != "en":
        return np.zeros(count, dtype=bool)
    nods = tokens.are(_ACKNOWLEDGEMENTS)
    says_more = np.bincount(tokens.rows, tokens.content & ~nods, count) > 0
    if says_more.all():
        return ~says_more
    # "It is no good" is a verdict. "Oh, that's good" is not.
    nodding = 2 * np.bincount(tokens.rows[nods], minlength=count) > tokens.sizes
    nodding[tokens.rows[tokens.are(FILLERS)]] = True
    # "Great!" is no filler when it is the whole of a review.
    alone = np.bincount(analysis.sources)[analysis.sources] == 1
    filler: Flags = nodding & ~says_more & ~alone
    return filler & ~filler.all()


def points_back(analysis: Analysis, row: int) -> bool:
    """Whether the sentence needs one before it, as one that opens with "He" or "However" does."""
    return refers_back(analysis, row) or (
        _follows_in_english(analysis, row) and bool(_GOES_ON.match(analysis.texts[row]))
    )


def refers_back(analysis: Analysis, row: int) -> bool:
    """Whether it is about something that only an earlier sentence names: "At that point, he"."""
    text = analysis.texts[row]
    return _follows_in_english(analysis, row) and bool(
        _REFERS_BACK.match(text) or _UNNAMED_SPEAKER.search(text)
    )


def describes_the_text(sentence: str) -> bool:
    """As "In this paper we" and "The present invention" do."""
    return bool(_NAMES_THE_TEXT.match(sentence))


def lead_in(analysis: Analysis, row: int) -> int | None:
    """For an item of a list, the line that sets its terms, such as "You may not:"."""
    if analysis.language != "en":
        return None
    source, indexes = analysis.sources.item(row), analysis.blocks.data
    blocks = analysis.documents[source].blocks
    first = max(analysis.source_rows[source].start, row - _LONGEST_LIST)
    for before in range(row - 1, first - 1, -1):
        block, earlier = indexes[before + 1], indexes[before]
        text = analysis.texts[before]
        if block != earlier:
            is_item = blocks[block].kind == "item" or _ENUMERATED.match(analysis.texts[before + 1])
            if not is_item or blocks[block - 1].kind == "heading":
                return None
            if text.endswith(":"):
                return before if _LIMITS.search(text) else None
    return None


def _follows_in_english(analysis: Analysis, row: int) -> bool:
    sources = analysis.sources.data
    return analysis.language == "en" and row > 0 and sources[row - 1] == sources[row]
