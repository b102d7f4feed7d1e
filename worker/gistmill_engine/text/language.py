"""Which language a text is in."""

import re
from collections.abc import Sequence

from gistmill_engine.text.dictionary import listed_lemma
from gistmill_engine.text.stop_words import stop_words
from gistmill_shared.schemas.documents import Document

# Frequent in English, and no common word of another language.
_ONLY_ENGLISH = frozenset(
    """
    the and that with this from have has were are they you your which not but would been their
    his she it its it's what there our shall should about we yeah
    """.split()
)
_WORD = re.compile(r"[^\s\d!-&(-/:-@]+")
# For bytes, and many times quicker: it blanks what `_WORD` does not match.
_AS_SPACES = bytes(code if code > 127 or _WORD.match(chr(code)) else 32 for code in range(256))
_SAMPLES = 5
_SAMPLE_LENGTH = 300


def language_of(documents: Sequence[Document], asked: str | None) -> str:
    """The one asked for, or the one that every reader heard or read, or else a detected one."""
    heard = {document.language for document in documents}
    known = asked or (heard.pop() if len(heard) == 1 else None)
    return known or detect_language("\n".join(document.text for document in documents))


def detect_language(text: str) -> str:
    """An ISO 639-1 code. A text that gives no sign of its language counts as English."""
    # Most English is known by its commonest words, which spares the model's 0.6 s and 100 MB.
    # A small sample that fell on a list of names gets a second, wider look.
    sample = _sample(text, _SAMPLES)
    if _is_plainly_english(sample) or _is_plainly_english(_sample(text, 4 * _SAMPLES)):
        return "en"
    if not any(map(str.isalpha, sample)) or _has_english_words(sample):
        return "en"
    import py3langid

    words = _WORD.findall(sample := sample.lower())
    plain = sum(map(str.isascii, words)) == len(words)
    guess: str = next(code for code, _ in py3langid.rank(sample) if len(code) == 2)
    # The model is unsure of a few plain words, so the language has to show its own stop words.
    if plain and len(words) < 50 and _stop_count(words, guess) <= max(_stop_count(words, "en"), 1):
        return "en"
    return guess


def _is_plainly_english(sample: str) -> bool:
    if len(sample.encode("ascii", "ignore")) <= 0.9 * len(sample):
        return False
    words = sample.encode(errors="replace").lower().translate(_AS_SPACES).decode().split()
    english = list(filter(_ONLY_ENGLISH.__contains__, words))
    return len(english) >= 0.08 * len(words) and len(set(english)) >= 3


def _has_english_words(sample: str) -> bool:
    """Headlines, results and clipped notes have few of the commonest words."""
    words = [word for word in _WORD.findall(sample) if len(word) > 2 and word.isalpha()]
    if len(words) < 20 or sum(map(str.isascii, words)) < 0.95 * len(words):
        return False
    # A list of names tells nothing, where there are enough other words.
    plain = list(filter(str.islower, words))
    words = plain if len(plain) >= 20 else list(map(str.lower, words))
    is_known = sum(bool(listed_lemma(word)) for word in words) > 0.7 * len(words)
    return is_known and len(_ONLY_ENGLISH.intersection(words)) >= 2


def _sample(text: str, count: int) -> str:
    """From all through the text, since a foreign abstract or notice often opens it."""
    if len(text) <= count * _SAMPLE_LENGTH:
        return text
    step = len(text) // count
    return " ".join(text[i * step : i * step + _SAMPLE_LENGTH] for i in range(count))


def _stop_count(words: list[str], language: str) -> int:
    return len(stop_words(language).intersection(words))
