"""English sentences that say what comes next: "Now let's talk about remote machines"."""

import re

from gistmill_engine.insights.speech import fluent, unpadded
from gistmill_engine.text.analysis import Analysis

_INTENT = r"let's|let us|let me|going to|gonna|want to|wanna|like to|time to|'ll|will|can now"
_TURN = (
    r"(?:talk|speak)(?:ing)?(?: (?:a|little|bit|more|to you|briefly|now))* about"
    r"|(?:take a |have a )?look at|(?:move|go) on to|(?:move|turn|switch|shift) (?:now )?to"
    r"|(?:dive|dig) into|cover(?:ing)?|discuss(?:ing)?|introduce|review|learn(?:ing)?(?: about)?"
)
_NEXT = (
    r"(?:next|last|first|second|third|final|another|other) (?:topic|item|subject"
    r"|thing (?:that )?(?:I|we)(?:[ '][a-z]+){1,3} (?:cover|discuss|talk about))"
    r"(?: (?:on|in|for) \w+(?: \w+)?| today)?,? is"
)
_AFTERWARDS = (
    r"which|that|because|so|but|now|today|first|next|here|then|before|again|a little|a bit"
    r"|in (?:more |some )?detail|real quick|and (?:then|how|what|why|we|I|see)"
)
_ANNOUNCEMENT = re.compile(
    rf"(?:(?:{_INTENT})(?: (?:now|first|next|just|quickly|briefly|also|try|be))* (?:{_TURN})"
    rf"|(?:moving (?:on )?|turning (?:now )?|brings (?:us|me) )to|on the topic of|{_NEXT})"
    r" (?:(?:the|our|my|an?|some(?: of)?(?: the)?) )?(?P<subject>[\w'&/ -]+?)"
    rf"(?=[,.;:?!](?: |$)|$| (?:{_AFTERWARDS})\b)",
    re.IGNORECASE,
)
# Every announcement has one of these.
_SIGNS = """
    talk talking speak speaking look move moving turn turning switch shift dive dig cover covering
    discuss discussing introduce review learn learning brings topic item subject
""".split()
_NO_TITLE = re.compile(
    r"\b(?:i|we|you|it|they|them|he|she|this|these|those|your|our|my|is|are|was|were|what|things?"
    r"|something|stuff|one|few|couple|like|just)\b|\b(?:the|an?|of|and|to|for|with|in|on|how)$",
    re.IGNORECASE,
)
_MOST_WORDS = 6
_CHARACTERS_READ = 400


def announcements(analysis: Analysis) -> dict[int, str]:
    """By row, the subjects that would do as titles."""
    if analysis.language != "en":
        return {}
    subjects = {}
    for row in dict.fromkeys(analysis.tokens.rows[analysis.tokens.are(_SIGNS)].tolist()):
        found = _ANNOUNCEMENT.search(fluent(analysis.texts[row][:_CHARACTERS_READ]))
        subject = unpadded(found["subject"]) if found else ""
        if 0 < len(subject.split()) <= _MOST_WORDS and not _NO_TITLE.search(subject):
            subjects[row] = subject
    return subjects
