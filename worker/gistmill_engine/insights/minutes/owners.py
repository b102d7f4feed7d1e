"""Who is to do an action. Nobody is named unless the words name them."""

import re
from collections.abc import Iterable, Sequence

from gistmill_engine.insights.minutes.cues import WORK
from gistmill_engine.insights.minutes.talk import Line
from gistmill_engine.text.stop_words import stop_words

_NAME = r"(?:@[\w.-]*\w|[^\W\d_a-z][\w-]*(?: [^\W\d_a-z][\w-]+){0,2})"
_WHO = rf"(?P<who>{_NAME}(?: and {_NAME})?|every(?:one|body))"
_ASKS = r"(?:can|could|would|will|are) you|please|pls|I(?: need|'d like| want) you|(?<=, )you\b"
_VERB = f"(?:{'|'.join(WORK)})"
_OPENS = r"(?:^|[,;:.–—-] |\b(?:and|so|then|but|that|[Ff]or) )(?:[Tt]he |[Oo]ur )?"
_NAMED = [
    re.compile(form)
    for form in (
        rf"\b(?:[Oo]wner:|assigned to|[Aa]ction(?: item)? (?:for|on)) {_WHO}",
        rf"{_OPENS}{_WHO}(?:'ll| will| shall| should| must| can|(?:'s| is| are)? (?:going to|gonna)"
        r"| needs? to| (?:has |have )?(?:agreed|offered|volunteered) to| (?:is|was) \w+ed to)"
        r" (?!be (?!responsible|\w+ing)|you\b|not\b)",
        rf"{_OPENS}{_WHO} (?:owns|takes|is (?:responsible|in charge|\w+ing)|to {_VERB})\b",
        rf"{_OPENS}{_WHO}[,:]?(?: [–—-])? (?:{_ASKS})",
        rf"^{_WHO}(?:[,:]| [–—-]) (?:{_VERB}|make|don't|do|go|let)\b",
        rf"(?P<who>@[\w.-]*\w) {_VERB}\b",
        rf"\byou\b.*, {_WHO}\?$",
    )
]
_GREETING = re.compile(rf"^(?:(?:Hi|Hello|Hey|Dear|Thanks),? )?{_WHO}[,!:.]?$")
_NOT_NAMES = frozenset(
    """
    action actually agreed alright also anyone cool excellent finally fine first folks good great
    guys hello hey hi lastly maybe meanwhile next nobody note ok okay people perfect please right
    second somebody someone sorry sure team thanks today tomorrow update well yeah yep yes
    monday tuesday wednesday thursday friday saturday sunday
    """.split()
)


class People:
    """The speakers, so that "Ben" is given as the "Ben Okoro" who takes part."""

    def __init__(self, speakers: Iterable[str | None]) -> None:
        self._speakers = [each for each in dict.fromkeys(speakers) if each]
        self._not_names = (_NOT_NAMES | set(stop_words("en"))) - {"everyone", "everybody"}

    def owner(self, lines: Sequence[Line], rows: Sequence[int]) -> str | None:
        """Whoever last took the action on or was given it, or else whoever accepted it."""
        for row in reversed(rows):
            line = lines[row]
            if name := self.named_in(line.text):
                return name
            if line.cues & {"promise", "taken"} and "request" not in line.cues:
                return line.speaker
        first, last = lines[rows[0]], lines[rows[-1]]
        if "request" not in first.cues:
            return None
        if last.speaker != first.speaker:
            return last.speaker
        opening = rows[0]
        while opening and lines[opening - 1].turn == first.turn:
            opening -= 1
        greeting = _GREETING.match(lines[opening].text)
        return self._person(greeting["who"]) if greeting else None

    def named_in(self, text: str) -> str | None:
        names = (self._person(found["who"]) for form in _NAMED for found in form.finditer(text))
        return next(filter(None, names), None)

    def _person(self, written: str) -> str | None:
        if " and " in written:
            return " and ".join(filter(None, map(self._person, written.split(" and ")))) or None
        words = written.lstrip("@").lower().split()
        known = [
            speaker
            for speaker in self._speakers
            if set(words) <= {speaker.lower(), *re.findall(r"[\w-]+", speaker.lower())}
            or f"{written} ".startswith(f"{speaker} ")
        ]
        if len(known) == 1:
            return known[0]
        if re.fullmatch(r"\w{4,}(?:ed|ing|ly)", written):
            return None
        name = " ".join(w for w in written.lstrip("@").split() if w.lower() not in self._not_names)
        return name[:1].upper() + name[1:] or None
