"""Settling doubtful spellings by the document's other words, and by an English dictionary."""

import re
from collections.abc import Iterable
from functools import cached_property

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.korean import KoreanBreaks
from gistmill_engine.readers.printed.layout.lines import AFTER_INITIAL
from gistmill_engine.readers.printed.layout.spelling import BREAK, KOREAN_BREAK, UNKNOWN
from gistmill_engine.text.dictionary import lemma_of
from gistmill_engine.text.language import detect_language

_WORD_BEFORE = lazy(r"[\w-]*$")
_WORD_AFTER = lazy(r"\w*")
_WITH_UNKNOWN = lazy(f"(?<![\\w{UNKNOWN}])\\w*{UNKNOWN}[\\w{UNKNOWN}]*")
_INITIAL = lazy(f"(\\w?){AFTER_INITIAL}(\\w*)")
_PUNCTUATION = '.,;:!?()[]"“”‘’«»'
# A document with this many different words would repeat some of those that it breaks.
_ENOUGH_WORDS = 1500
_LIGATURES = ("fi", "ff", "ti", "fl", "ffi", "tt", "ft", "ffl", "tti", "tf", "Th", "fj")


class DocumentWords:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)

    def settle(self, text: str) -> str:
        """Decide each hyphen at a line's end, each large initial and each unknown ligature."""
        if AFTER_INITIAL in text:
            text = _INITIAL.sub(self._with_initial, text)
        if KOREAN_BREAK in text:
            text = self._korean.settle(text)
        if BREAK in text:
            first, *pieces = text.split(BREAK)
            parts = [first]
            for piece in pieces:
                parts += [self._between(parts[-1], piece), piece]
            text = "".join(parts)
        return _WITH_UNKNOWN.sub(self._with_ligatures, text) if UNKNOWN in text else text

    def _with_initial(self, found: re.Match[str]) -> str:
        letter, rest = found.groups()
        may_be_word = letter in "AIO" and len(rest) > 1 and self._is_known(rest.lower())
        is_word = may_be_word and not self._is_known((letter + rest).lower())
        return f"{letter} {rest}" if is_word else letter + rest

    def _with_ligatures(self, found: re.Match[str]) -> str:
        guesses = (found[0].replace(UNKNOWN, letters) for letters in _LIGATURES)
        known = (guess for guess in guesses if self._is_known(guess.lower()))
        return next(known, found[0].replace(UNKNOWN, ""))

    def _between(self, before: str, after: str) -> str:
        first, second = _halves(before, after)
        if not (first[-1:].isalpha() and second[:1].isalpha()):
            return "-"
        stem, rest = first.rpartition("-")[2].lower(), second.lower()
        if stem + rest in self._words:
            return ""
        if f"{stem}-{rest}" in self._words or min(len(stem), len(rest)) == 1:
            return "-"
        if second[0].isupper() != first[-1].isupper():
            return "-"
        two_words = self._is_english and self._is_known(stem) and self._is_known(rest)
        if self._is_known(stem + rest):
            return "-" if two_words and not self._breaks_words else ""
        if rest in ("and", "or", "und", "oder"):
            return "- "
        if "-" in first or after.startswith("-", len(second)) or not self._breaks_words:
            return "-"
        return "-" if two_words and min(len(stem), len(rest)) > 2 else ""

    def _is_known(self, word: str) -> bool:
        # Summarizing English loads its dictionary anyway. Those of other languages are large.
        return word in self._words or (self._is_english and bool(lemma_of(word)))

    @cached_property
    def _korean(self) -> KoreanBreaks:
        return KoreanBreaks(self._texts)

    @cached_property
    def _is_english(self) -> bool:
        return detect_language(" ".join(self._texts[:: len(self._texts) // 100 + 1])) == "en"

    @cached_property
    def _words(self) -> set[str]:
        tokens: set[str] = set()
        for text in self._texts:
            tokens.update(text.split())
        return {token.strip(_PUNCTUATION).lower() for token in tokens}

    @cached_property
    def _breaks_words(self) -> bool:
        """Most word processors never break a word, so there every such hyphen is a real one."""
        halves = [word.split(BREAK, 1) for word in self._words if BREAK in word]
        broken = sum(first + second in self._words for first, second in halves)
        compound = sum(f"{first}-{second}" in self._words for first, second in halves)
        if not broken and len(self._words) > _ENOUGH_WORDS:
            return False
        return compound < 2 or 2 * broken >= compound


def _halves(before: str, after: str) -> tuple[str, str]:
    first = _WORD_BEFORE.search(before[-40:].rpartition(" ")[2])
    second = _WORD_AFTER.match(after)
    return first[0] if first else "", second[0] if second else ""
