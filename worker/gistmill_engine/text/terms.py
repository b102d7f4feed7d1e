"""The words of a sentence, and the term that each word counts as."""

from collections.abc import Callable
from functools import cache, lru_cache

import regex
import simplemma
import stopwordsiso
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

WORD = regex.compile(r"\w+(?:['’]\w+)*")


@cache
def term_finder(language: str) -> Callable[[str], str | None]:
    """Maps a lower-case word to its lemma, or to None if it is a stop word."""
    stop_words = stopwordsiso.stopwords(language)

    @lru_cache(maxsize=200_000)
    def term(word: str) -> str | None:
        if word in stop_words:
            return None
        return simplemma.lemmatize(word, language) if language in SUPPORTED_LANGUAGES else word

    return term
