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


def is_about_the_writers(question: str) -> bool:
    """Such a question's answer tends to say "we"."""
    return bool(_ABOUT_THE_WRITERS.search(question))


def wants_a_definition(question: str) -> bool:
    """Such a question's answer tends to open the text."""
    return bool(_WANTS_A_DEFINITION.fullmatch(question))
