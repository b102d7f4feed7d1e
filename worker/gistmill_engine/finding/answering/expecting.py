"""The kind of thing that an English question asks for, such as a date, a sum or a name."""

import re
from typing import NamedTuple

_NUMBER = (
    r"\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twelve|half|once|twice|\w+teen"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|(?:dozen|hundred|thousand|[mb]illion)s?)\b"
)
_PERIOD = (
    r"\b(?:second|minute|hour|day|night|week|month|quarter|year|decade|centur(?:y|ie))s?\b"
    r"|\b(?:hour|dai|week|month|quarter|year|annual)(?:ly)?\b|\d ?(?:h|hrs?|mins?|ms)\b|\buntil\b"
)
_DATE = (
    r"\b(?:1\d|20)\d\d\b|\d[:/]\d|\d ?[ap]\.?m\b|\d(?:st|nd|rd|th)\b|\b(?:today|tomorrow|(?-i:May)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun|yester)day|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?"
    r"|apr(?:il)?|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?"
    r"|spring|summer|autumn|fall|winter|noon|midnight)\b"
)
_MONEY = (
    r"[$€£¥₹%]|\d[km]\b|\d,\d{3}|\b(?:dollars?|euros?|pounds|cents?|usd|eur|gbp|percent|free"
    r"|[mb]illion|thousand)\b"
)
_NAME = r"[^\W_],? (?-i:[A-Z]\w)"
_REASON = r"\b(?:because|due to|since|caus\w+|reasons?|result\w*|driven|so that|in order|led to)\b"


class Expected(NamedTuple):
    # What an English sentence that gives it has.
    pattern: re.Pattern[str]
    is_number: bool


# The first that fits a question counts.
_KINDS = [
    (re.compile(asks, re.IGNORECASE), Expected(re.compile(gives, re.IGNORECASE), is_number))
    for asks, gives, is_number in (
        (r"\bhow (?:long|often|soon)\b", _PERIOD, True),
        (r"^when\b|\b(?:what (?:year|date|day|time)|deadline)\b", f"{_DATE}|{_PERIOD}", True),
        (r"^(?:how much|what)\b.*\b(?:cost|price|pa(?:y|id)|money|fee|budget)s?\b", _MONEY, True),
        (r"\bhow (?:much|many|old|big|large|tall|high|far|fast)\b|\bwhat percent", _NUMBER, True),
        (r"^(?:who|whose|where)\b", _NAME, False),
        (r"^why\b|\bcaused?\b", _REASON, False),
    )
]


def expected_by(question: str) -> Expected | None:
    return next((expected for asks, expected in _KINDS if asks.search(question)), None)
