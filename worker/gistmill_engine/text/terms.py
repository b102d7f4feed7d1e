"""The term that each word counts as: its lemma or stem, or nothing for a stop word."""

import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial

import Stemmer

from gistmill_engine.text.characters import JOINERS
from gistmill_engine.text.dictionary import lemma_of
from gistmill_engine.text.stop_words import stop_words

_REMEMBERED_WORDS = 20_000
# Anything longer is a hash or a run of encoded data.
_LONGEST_WORD = 64
_PLAIN = str.maketrans("’", "'", JOINERS)
# Japanese writes its particles and endings in hiragana.
_GRAMMAR = re.compile("[ぁ-ゟ]*")
# Marathi joins its postpositions to the noun, and neither library knows the language.
_MARATHI_ENDING = (
    "(?<=...)[ािीुूेो]?ं?(?:च्या|मध्ये|मधील|साठी|कडून|कडे|मुळे|पासून|पर्यंत|नंतर|तील|तून|वरील|वर"
    "|च[ाीें]|ला|न[ाीे]|शी|त)?$"
)


@cache
def term_rule(language: str) -> Callable[[str], str]:
    """Maps a lower-case word to its term, or to "" if it is a stop word."""
    stops, root = set(map(_plain, stop_words(language))), _root_finder(language)

    def term_of(word: str) -> str:
        if len(word) > _LONGEST_WORD:
            return ""
        if not word.isascii() and _GRAMMAR.fullmatch(word := _plain(word)):
            return ""
        return "" if word in stops else root(word)

    return term_of


@cache
def term_finder(language: str) -> Callable[[str], str]:
    """The rule with a memory, for words that come one at a time."""
    return lru_cache(_REMEMBERED_WORDS)(term_rule(language))


def _plain(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFKC", word).translate(_PLAIN)


def _root_finder(language: str) -> Callable[[str], str]:
    if language == "en":
        return _english_lemma
    if language == "mr":
        return partial(re.compile(_MARATHI_ENDING).sub, "", count=1)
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
