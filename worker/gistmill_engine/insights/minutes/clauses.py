"""Where a sentence says more than one thing, each is heard by itself."""

import re

from gistmill_engine.insights.minutes.cues import ANY_VERB, FUTURE

_FEWEST_WORDS = 9
_LINK = r"(?:(?:and|so|but|then|also|okay|right|great|yes) )*"
# Words after which "I will" or "we agreed" goes on with the same clause.
_BINDS = frozenset(
    """
    that if when because think which what where how whether once until before after as than said
    guess mean know hope maybe so and but then also okay right great yes today
    """.split()
)
_OPENERS = (
    rf"(?:i|we)(?:{FUTURE}| (?:have |'ve )?(?:decided|agreed|need|think|have not|haven't))"
    r"|let's|(?:the )?(?:first|second|third|next|last|other) (?:thing|item|point)|okay|yes"
    r"|(?:does|has|is) any(?:one|body)"
)
_ASKS = r"(?:can|could|would|will) you|please"
_SECOND_TASK = re.compile(
    rf"(?:,? and(?: then)?|;|, while|,(?= I'll))"
    rf" (?=(?:I{FUTURE}|[A-Z]\w+(?:{FUTURE}|,? (?:{_ASKS}))) {ANY_VERB}\b)"
)
_FIRST_TASK = re.compile(
    rf"(?:{FUTURE}|{_ASKS}|I can) {ANY_VERB}\b|\b[Ww]e(?:'ve)? (?:decided|agreed)"
)
_UNPUNCTUATED = re.compile(
    rf" (?={_LINK}(?:(?:{_OPENERS})\b|(?:(?P<who>[a-z]+) )?(?:{_ASKS})\b"
    rf"|(?P<named>[a-z]+) will {ANY_VERB}\b))",
    re.IGNORECASE,
)
_NO_NAME = re.compile(r"it|that|this|which|who|you|they|me|us|them|the|\w+day|\w{3,}(?:s|ed|ing)")


def clauses_of(sentence: str) -> list[str]:
    """A second task is parted from the first, and speech with no punctuation into clauses."""
    if re.search(r"[,.;:?!](?: |$)", sentence) or len(sentence.split()) < _FEWEST_WORDS:
        parts = _SECOND_TASK.split(sentence)
        return parts if _FIRST_TASK.search(parts[0]) else [sentence]
    clauses, start = [], 0
    for gap in _UNPUNCTUATED.finditer(sentence):
        before = sentence[start : gap.start()].lower().split()
        name = (gap["who"] or gap["named"] or "").lower()
        is_bound = (before[-1] in _BINDS and before[-2:] != ["do", "that"]) or (
            bool(name) and before[-1] in ("the", "a", "our")
        )
        if len(before) > 2 and not is_bound and not _NO_NAME.fullmatch(name):
            clauses.append(sentence[start : gap.start()])
            start = gap.end()
    return [*clauses, sentence[start:]]
