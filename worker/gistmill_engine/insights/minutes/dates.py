"""Times as people give them in English, such as "next Friday", and which of them is a deadline."""

import re

_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?-i:Mon|Tues?|Wed|Thu(?:rs?)?|Fri)"
_MONTH = (
    r"january|february|(?-i:March|May)|april|june|july|august|september|october|november|december"
    r"|(?-i:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)"
)
_NTH = r"\d\d?(?:st|nd|rd|th)"
_DATE = (
    rf"(?:the )?(?:{_NTH}|\d\d?)(?: of)? (?:{_MONTH}|march|may)(?: \d{{4}})?"
    rf"|(?:{_MONTH}|march)\.? (?:the )?(?:{_NTH}|\d\d?)(?:,? \d{{4}})?"
    rf"|the {_NTH}|\d{{4}}-\d\d-\d\d|(?<![\d.])\d\d?/\d\d?(?!\.\d)(?:/\d{{2,4}})?"
)
_PART = "morning|afternoon|evening|night|lunchtime"
_PERIOD = "day|week|weekend|month|quarter|year|sprint"
_CLOCK = r"\d\d?(?:[:.]\d\d)? ?[ap]m|\d\d?:\d\d|noon|midday|midnight"
_COUNT = r"\d+|an?|one|two|three|four|five|six|ten|a few|a couple of"
_ONE = (
    rf"(?:(?:this|next|this coming) )?(?:{_DAY})(?: (?:{_PART}))?|{_DATE}"
    rf"|today|tonight|tomorrow(?: (?:{_PART}))?|this (?:{_PART})|(?:this|next) (?:{_PERIOD})"
    rf"|(?:the |our )?next (?:meeting|call)|(?:{_CLOCK})|eo[dwm]|cob|close of business"
    rf"|(?:the )?(?:end|start|beginning|middle) of (?:the |this |next )?"
    rf"(?:{_PERIOD}|{_MONTH}|q[1-4])"
    rf"|(?:mid-)?(?:{_MONTH})|(?:with)?in (?:the next )?(?:{_COUNT}) (?:working |business )?"
    rf"(?:hour|day|week|month)s?"
)
WHEN = re.compile(
    rf"\b(?:(?:early|later?|first thing) )?(?:{_ONE})\b(?:,? (?:at |on )?(?:{_ONE})\b){{0,2}}",
    re.IGNORECASE,
)
_DEADLINE = re.compile(r"\b(?:by|due(?: on)?:?|no later than|deadline(?: is|:)?|(before)) $", re.I)
# A time after one of these is what the task is about: "book a room for Friday".
_SUBJECT = re.compile(
    r"\b(?:for|to|of|from|since|about|until|last|every|the|our|a|an|after|than|and|or) $", re.I
)
_DUE_ALL_THE_SAME = re.compile(r"(?:the |our )?next (?:meeting|call)", re.IGNORECASE)


def due_in(text: str) -> str | None:
    """In the text's own words, since the day that they were said on is seldom known."""
    loose = None
    for found in WHEN.finditer(text):
        before = text[max(found.start() - 20, 0) : found.start()]
        if text[found.end() : found.end() + 2] == "'s" and not _DEADLINE.search(before):
            continue
        if deadline := _DEADLINE.search(before):
            return f"before {found[0]}" if deadline[1] else found[0]
        is_name = re.fullmatch(_MONTH, found[0], re.IGNORECASE) and not before.endswith("in ")
        if _DUE_ALL_THE_SAME.fullmatch(found[0]) or not (is_name or _SUBJECT.search(before)):
            loose = loose or found[0]
    return loose
