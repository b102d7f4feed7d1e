"""Which language a text is in."""

import re
from collections.abc import Sequence

from gistmill_engine.text.stop_words import stop_words
from gistmill_shared.schemas.documents import Document

# Frequent in English, and no common word of another language.
_ONLY_ENGLISH = frozenset(
    """
    the and that with this from have has were are they you your which not but would been their
    his she it its it's what there our shall should about we yeah
    """.split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\s\d!-&(-/:-@]+")
_SAMPLES = 5
_SAMPLE_LENGTH = 300


def language_of(documents: Sequence[Document], asked: str | None) -> str:
    """The one asked for, or the one that every reader heard or read, or else a detected one."""
    heard = {document.language for document in documents}
    known = asked or (heard.pop() if len(heard) == 1 else None)
    return known or detect_language("\n".join(document.text for document in documents))


def detect_language(text: str) -> str:
    """An ISO 639-1 code. A text that gives no sign of its language counts as English."""
    sample = _sample(text).lower()
    words = _WORD.findall(sample)
    plain = sum(map(str.isascii, words)) == len(words)
    english = [word for word in words if word in _ONLY_ENGLISH]
    # Most English is known by its commonest words, which spares the model's 0.6 s and 100 MB.
    ascii_share = len(sample.encode("ascii", "ignore")) / max(len(sample), 1)
    if len(english) >= 0.08 * len(words) and len(set(english)) >= 3 and ascii_share > 0.9:
        return "en"
    if not any(map(str.isalpha, sample)):
        return "en"
    import py3langid

    guess: str = next(code for code, _ in py3langid.rank(sample) if len(code) == 2)
    # The model is unsure of a few plain words, so the language has to show its own stop words.
    if plain and len(words) < 50 and _stop_count(words, guess) <= max(_stop_count(words, "en"), 1):
        return "en"
    return guess


def _sample(text: str) -> str:
    """From all through the text, since a foreign abstract or notice often opens it."""
    if len(text) <= _SAMPLES * _SAMPLE_LENGTH:
        return text
    step = len(text) // _SAMPLES
    return " ".join(text[i * step : i * step + _SAMPLE_LENGTH] for i in range(_SAMPLES))


def _stop_count(words: list[str], language: str) -> int:
    return len(stop_words(language).intersection(words))
