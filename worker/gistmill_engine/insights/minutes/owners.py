"""Who is to do an action. Nobody is named unless the words name them."""

import re
from collections.abc import Iterable

from gistmill_engine.insights.minutes.cues import ANY_VERB, FUTURE, VERB
from gistmill_engine.insights.minutes.talk import Line
from gistmill_engine.text.dictionary import listed_lemma
from gistmill_engine.text.stop_words import stop_words
from gistmill_engine.text.word_classes import is_noun

_CAPITALIZED = r"@?[^\W\d_a-z][\w-]*(?: [^\W\d_a-z][\w-]+){0,2}|@[\w.-]*\w"
_ASKS = r"(?:can|could|would|will|are) you|please|pls|I(?: need|'d like| want) you|(?<=, )you\b"
_OPENS = r"(?:^|[,;:.–—-] |\b(?:and|so|then|but|that|[Ff]or) )(?:[Tt]he |[Oo]ur )?"
# Things "will" do much too, so these forms need a verb of work.
_WORKS = rf"(?:also |then |be )?(?:(?!have){ANY_VERB}\b|responsible|\w+ing\b)"
_FORMS = (
    r"\b(?:[Oo]wner:|assigned to|[Aa]ction(?: item)? (?:for|on)) WHO",
    rf"{_OPENS}WHO(?:{FUTURE}| should| must| can| needs? to| (?:is|was) \w+ed to"
    r"| (?:has |have )?(?:agreed|offered|volunteered) to"
    rf"| said (?:s?he|they)(?:'d|'ll| would| will)) {_WORKS}",
    rf"{_OPENS}WHO (?:owns|takes|is (?:responsible|in charge|\w+ing)|to {VERB})\b",
    rf"{_OPENS}WHO[,:]?(?: [–—-])? (?:{_ASKS})",
    rf"^WHO(?:[,:]| [–—-]) (?:{ANY_VERB}|don't)\b",
    rf"(?=@)WHO {VERB}\b",
    r"\b(?:need|like|want|[Cc]an|[Cc]ould) WHO (?:to |please )?" + _WORKS,
    r"\b(?:you|[Pp]lease)\b.*, WHO[?.]$",
)
# After a note-taker's task: "(Ana, Friday)" or "- Ana".
_APPENDED = re.compile(r"(?:[(\[]| [–—-] )(@?[A-Z][a-z]+(?: [A-Z][a-z]+)?)(?=[,)\]]| [–—-] |\.?$)")
_NOT_NAMES = frozenset(
    """
    action actually agreed alright also anyone cool excellent finally fine first folks good great
    guys hello hey hi lastly maybe meanwhile next nobody note ok okay people perfect please right
    second somebody someone sorry sure team thanks today tomorrow update well yeah yep yes
    monday tuesday wednesday thursday friday saturday sunday
    agreement decision hope intent need offer option plan promise proposal request time want
    """.split()
)
_NAMES_ALL_THE_SAME = frozenset({"everyone", "everybody", "don"})
_ADVERB = re.compile(r"\w{3,}(?:al|ent|ate|ful|ous|ive)ly")
_MOST_SPEAKERS = 200


class People:
    """The speakers, so that "Ben" or "ben" is given as the "Ben Okoro" who takes part."""

    def __init__(self, speakers: Iterable[str | None]) -> None:
        self._speakers = [each for each in dict.fromkeys(speakers) if each]
        self._not_names = (_NOT_NAMES | set(stop_words("en"))) - _NAMES_ALL_THE_SAME
        known = [
            re.escape(name)
            for speaker in self._speakers[:_MOST_SPEAKERS]
            for name in (speaker.lower(), speaker.split()[0].lower())
            if name not in self._not_names
        ]
        name = f"(?:{'|'.join([_CAPITALIZED, *known])})"
        who = rf"(?P<who>{name}(?: and (?:the )?{name})?|every(?:one|body))\b"
        self._forms = [re.compile(form.replace("WHO", who)) for form in _FORMS]

    def given_to(self, line: Line) -> str | None:
        """Whoever promises in it, or else whom it names, or else whom its request greets."""
        if line.task and re.match(r"I\b", line.text[line.task.opening :]):
            return line.speaker
        if name := self.named_in(line.text):
            return name
        if line.label and (
            names := [*filter(None, map(self._person, _APPENDED.findall(line.text)))]
        ):
            return names[-1]
        if "request" in line.cues:
            is_open = re.search(r"\b(?:some|any)(?:one|body)|\b[Ww]ho\b", line.text)
            return self._person(line.greeted) if line.greeted and not is_open else None
        return line.speaker if line.cues & {"promise", "taken"} else None

    def named_in(self, text: str) -> str | None:
        names = (
            self._person(found["who"]) for form in self._forms for found in form.finditer(text)
        )
        return next(filter(None, names), None)

    def _person(self, written: str) -> str | None:
        if " and " in written:
            both = map(self._person, re.split(" and (?:the )?", written))
            return " and ".join(filter(None, both)) or None
        words = written.lstrip("@").lower().split()
        known = [
            speaker
            for speaker in self._speakers
            if set(words) <= {speaker.lower(), *re.findall(r"[\w-]+", speaker.lower())}
            or f"{written} ".startswith(f"{speaker} ")
        ]
        if len(known) == 1:
            return known[0]
        name = " ".join(w for w in written.lstrip("@").split() if self._may_be_a_name(w))
        if not name or (written[0] != "@" and _is_common_word(name.split()[-1].lower())):
            return None
        return name[:1].upper() + name[1:]

    def _may_be_a_name(self, word: str) -> bool:
        return word.lower() not in self._not_names and not _ADVERB.fullmatch(word)


def _is_common_word(word: str) -> bool:
    """A plural, a verb or an adverb, which has its capital only because it opens the sentence."""
    lemma = listed_lemma(word)
    if not lemma or word.startswith("every"):
        return False
    return word in (f"{lemma}s", f"{lemma}ed") or not is_noun(word)
