"""The term that each word counts as: its lemma or stem, or nothing for a stop word."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial

import Stemmer

from gistmill_engine.text.characters import JOINERS
from gistmill_engine.text.dictionary import lemma_of
from gistmill_engine.text.stop_words import stop_words

_REMEMBERED_WORDS = 100_000
# Anything longer is a hash or a run of encoded data.
_LONGEST_WORD = 64
_PLAIN = str.maketrans("’", "'", JOINERS)
# Japanese writes its particles and endings in hiragana.
_GRAMMAR = re.compile("[ぁ-ゟ]*")
# Marathi joins its postpositions to the noun, and neither library knows the language.
_MARATHI_ENDING = re.compile(
    "(?<=...)[ािीुूेो]?ं?(?:च्या|मध्ये|मधील|साठी|कडून|कडे|मुळे|पासून|पर्यंत|नंतर|तील|तून|वरील|वर"
    "|च[ाीें]|ला|न[ाीे]|शी|त)?$"
)


class _Terms(dict[str, str]):
    """Works a word out once. After that, finding it runs no Python code."""

    def __init__(self, language: str) -> None:
        self._stop_words = set(map(_plain, stop_words(language)))
        self._root = _root_finder(language)

    def __missing__(self, word: str) -> str:
        if len(word) > _LONGEST_WORD:
            return ""
        if len(self) >= _REMEMBERED_WORDS:
            self.clear()
        plain = _plain(word)
        stop = plain in self._stop_words or _GRAMMAR.fullmatch(plain)
        term = self[word] = "" if stop else self._root(plain)
        return term


@cache
def term_finder(language: str) -> Callable[[str], str]:
    """Maps a lower-case word to its term, or to "" if it is a stop word."""
    return _Terms(language).__getitem__


def _plain(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFKC", word).translate(_PLAIN)


def _root_finder(language: str) -> Callable[[str], str]:
    if language == "en":
        return _english_lemma
    if language == "mr":
        return partial(_MARATHI_ENDING.sub, "", count=1)
    # Stems come first, since a language's lemmas take about a second and 100 MB to load.
    with suppress(KeyError):
        stemmer = Stemmer.Stemmer(language, 0)
        return lambda word: stemmer.stemWord(word) or word
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if language not in SUPPORTED_LANGUAGES:
        return str
    return lambda word: lemmatize(word, language).lower()


def _english_lemma(word: str) -> str:
    word = word.removesuffix("'s") or word
    return (lemma_of(word) or word).lower()
