"""What can be told from a question alone."""

import re

from gistmill_engine.text.dictionary import lemma_of
from gistmill_engine.text.language import detect_language

# Common in English questions, and in no other language's.
_ENGLISH = re.compile(
    r"(?i)\b(?:what|who|whom|whose|when|where|which|why|how|the|does|did|are|this|there|they|and"
    r"|with|about|should|you)\b"
)
_LATIN = re.compile(r"[\0-\u024f\W]*")
_WORD = re.compile(r"[^\W\d_]+")
_ASKS_WHICH = re.compile(r"(?i)(?:wh(?:at|o|om|ose|en|ere|ich|y)|how)\b")
_ASKS_WHETHER = re.compile(
    r"(?i)(?:is|are|was|were|do|does|did|can|could|has|have|will|would|must|should|may (?:i|we))\b"
)
_ABOUT_THE_WRITERS = re.compile(r"(?i)\b(?:they|their|authors?|paper|used|proposed)\b")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][\w-]+|\w*\d[\w:-]*")
_COMPARES = re.compile(
    r"(?i)\b(?:most|least|fewest|best|worst|total|average|altogether"
    r"|(?:bigg|larg|small|high|low|old|new|cheap|long|short|earli|lat)est)\b"
)
_ABOUT_ASKING = re.compile(r"(?i)\b(?:ask|question|request|wonder|want)")
_FRAME = re.compile(
    r"(?i)(?:what(?: was| is|['’]s) (?:said|mentioned|discussed|written)|tell me"
    r"|(?:what )?do(?:es)? (?:it|they|th(?:e|is) \w+) say(?: anything)?) (?:about|on|regarding) "
)
_WANTS_A_DEFINITION = re.compile(r"(?i)(?:what|who) (?:is|are|was|were)(?: \S+){1,4}")


def is_english(question: str, words_in_english_text: float) -> bool:
    """The language detector is slow to load, and unsure of a few words, so it is asked last."""
    if not _LATIN.fullmatch(question):
        return False
    if _ENGLISH.search(question) or words_in_english_text == 1:
        return True
    if all(word.isascii() and lemma_of(word) for word in _WORD.findall(question.lower())):
        return True
    return question.isascii() and len(question.split()) < 4 and detect_language(question) == "en"


def is_question(query: str) -> bool:
    """As opposed to a topic, such as "salmon"."""
    opens_one = _ASKS_WHICH.match(query) or wants_yes_or_no(query)
    return query.endswith(("?", "？", "؟")) or bool(opens_one)


def wants_yes_or_no(question: str) -> bool:
    """The models score its answer low, since they learned on questions that a phrase answers."""
    return bool(_ASKS_WHETHER.match(question))


def unframed(question: str) -> str:
    """ "What was said about the dam?" is about the dam, and not about saying."""
    frame = _FRAME.match(question)
    return f"What about {question[frame.end() :]}" if frame else question


def names_in(sentence: str) -> str:
    """The names and numbers of an English sentence, which no other word can stand for."""
    return " ".join(_NAME.findall(sentence))


def comparisons_in(question: str) -> set[str]:
    """Words such as "largest", which no one row of a table answers unless it has them."""
    return set(_COMPARES.findall(question.lower()))


def is_about_asking(question: str) -> bool:
    """Only then can a question in the text be its answer."""
    return bool(_ABOUT_ASKING.search(question))


def as_sentence(question: str) -> str:
    """With a capital and a question mark, as the questions had that the judge learned on."""
    return question[0].upper() + question[1:] + "?" * question[-1].isalnum()


def is_about_the_writers(question: str) -> bool:
    """Such a question's answer tends to say "we"."""
    return bool(_ABOUT_THE_WRITERS.search(question))


def wants_a_definition(question: str) -> bool:
    """Such a question's answer tends to open the text."""
    return bool(_WANTS_A_DEFINITION.fullmatch(question))
