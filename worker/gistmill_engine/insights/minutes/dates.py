"""Times as people give them in English, such as "next Friday", and which of them is a deadline."""

import re
from collections.abc import Iterable

_DAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?-i:Mon|Tues?|Wed|Thu(?:rs?)?|Fri)"
_MONTH = (
    r"january|february|(?-i:March|May)|april|june|july|august|september|october|november|december"
    r"|(?-i:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)"
)
_NTH = r"\d\d?(?:st|nd|rd|th)"
# As a transcript spells it. Away from a month, "the second" is seldom a date.
_SPELLED = (
    r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|(?:four|fif|six|seven|eigh|nin)th)"
    r"|(?:twenty|thirty)[ -](?:one|two|three|four|five|six|seven|eight|nine)"
    r"|tenth|eleventh|twelfth|\w+teenth|twentieth|thirtieth"
)
_DATE = (
    rf"(?:the )?(?:{_SPELLED}) of (?:{_MONTH}|march|may)|(?:{_MONTH}) (?:the )?(?:{_SPELLED})"
    rf"|(?<=\b(?:on|to|by) )the (?!first|second|third)(?:{_SPELLED})(?=[.,;?!]|$| instead)"
    rf"|(?:the )?(?:{_NTH}|\d\d?)(?: of)? (?:{_MONTH}|march|may)(?: \d{{4}})?"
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
    r"|over the weekend"
    rf"|(?:the |our )?next (?:meeting|call)|(?:{_CLOCK})|eo[dwm]|cob|close of business"
    rf"|(?:the )?(?:end|start|beginning|middle) of (?:the |this |next )?"
    rf"(?:{_PERIOD}|{_MONTH}|q[1-4])"
    r"|after (?:lunch|(?:this|the) (?:call|meeting|stand-?up))"
    r"|(?<=before )(?:christmas|easter|half.term)"
    rf"|(?:mid-)?(?:{_MONTH})|(?:with)?in (?:the next )?(?:{_COUNT}) (?:working |business )?"
    rf"(?:hour|day|week|month)s?"
)
WHEN = re.compile(
    rf"\b(?=\w)(?:(?:early|later?|first thing) )?(?:{_ONE})\b"
    rf"(?:,? (?:at |on )?(?:{_ONE})\b){{0,2}}",
    re.IGNORECASE | re.ASCII,
)
_DEADLINE = re.compile(r"\b(?:by|due(?: on)?:?|no later than|deadline(?: is|:)?|(before)) $", re.I)
# A time after one of these is what the task is about: "book a room for Friday".
_SUBJECT = re.compile(
    r"\b(?:for|to|of|from|since|about|until|last|every|the|our|a|an|after|than|and|or"
    r"|(?:for|about) (?:the|our|an?)(?: [\w-]+){1,2} on"
    r"|(?:meeting|call|demo|event|party|visit|session|workshop|launch|interview) (?:on|at)) $",
    re.IGNORECASE,
)
# What stands before or after a time that will not do: "I'm out on Friday".
_RULED_OUT = re.compile(
    r"(?:(?:'m|am|be|'s|is|'re|are) (?:out|away|off|busy|travel+ing|on (?:leave|holiday|vacation))"
    r"|(?:can't|cannot|won't)(?: \w+){1,4}?|\bnot|instead of|rather than)(?: on| by| all)? $",
    re.IGNORECASE,
)
_IS_NO_GOOD = re.compile(
    r"(?: is|'s)(?: a bit)? (?:too|not|no good|tight|difficult|hard|impossible)"
    r"| (?:won't|doesn't|isn't)"
)
_SENTENCE_CASE = re.compile(r"^(?:To|This|Next|After|Early|Late|First|In|Within|The|End)")
_AT_ONCE = re.compile(r"today|tonight|tomorrow|this (?:morning|afternoon|evening)|after", re.I)
_DUE_ALL_THE_SAME = re.compile(r"(?:the |our )?next (?:meeting|call)", re.IGNORECASE)


def due_in(text: str) -> str | None:
    """In the text's own words, since the day that they were said on is seldom known."""
    loose = None
    for found in WHEN.finditer(text):
        before = text[max(found.start() - 50, 0) : found.start()]
        if _will_not_do(text, found):
            continue
        if text[found.end() : found.end() + 2] == "'s" and not _DEADLINE.search(before):
            continue
        if deadline := _DEADLINE.search(before):
            return f"before {found[0]}" if deadline[1] else found[0]
        is_name = re.fullmatch(_MONTH, found[0], re.IGNORECASE) and not before.endswith("in ")
        if _DUE_ALL_THE_SAME.fullmatch(found[0]) or not (is_name or _SUBJECT.search(before)):
            loose = loose or found[0]
    return loose and _SENTENCE_CASE.sub(lambda word: word[0].lower(), loose)


def due_after(texts: Iterable[str]) -> str | None:
    """The last that was given. To say that one will start today does not move a deadline."""
    due, is_deadline = None, False
    for text in texts:
        own = due_in(text)
        is_firm = bool(own and without_deadline(text) != text)
        if own and (is_firm or not (is_deadline and _AT_ONCE.match(own))):
            due, is_deadline = own, is_firm
        elif due and not own and times_in(due) & times_in(text) and _is_turned_down(text):
            due, is_deadline = None, False
    return due


def without_deadline(text: str) -> str:
    return re.sub(rf" ?\b(?:by|before|no later than) {WHEN.pattern}", "", text, flags=re.I)


def times_in(text: str) -> set[str]:
    """The numbers and names in its dates, cut short so that "Sept" and "September" are one."""
    parts = re.findall(r"[a-z]{3,}|\d+", " ".join(WHEN.findall(text)).lower())
    return {part[:3] for part in parts} - {"the", "thi", "nex"}


def _is_turned_down(text: str) -> bool:
    return any(_will_not_do(text, found) for found in WHEN.finditer(text))


def _will_not_do(text: str, time: re.Match[str]) -> bool:
    before = _RULED_OUT.search(text, max(time.start() - 50, 0), time.start())
    return bool(before or _IS_NO_GOOD.match(text, time.end()))
