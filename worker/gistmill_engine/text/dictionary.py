"""The English dictionary: which words there are, and each one's lemma.

It is simplemma's, in a form that loads in a tenth of the time: one string for all the words with
the same opening, holding "|ending lemma" for each. A word that is its own lemma has none.
"""

from gistmill_engine.models import trained

OPENING = 4


def listed_lemma(word: str) -> str | None:
    """Of the word exactly as it is written, or None if it is not listed so."""
    words: str = trained.load("dictionary").get(word[:OPENING], "")
    entry = f"|{word[OPENING:]} "
    if (at := words.find(entry)) < 0:
        return None
    at += len(entry)
    return word if words[at] == "|" else words[at : words.index("|", at)]


def may_be_a_name(word: str) -> bool:
    """Of a word with a capital: unless only its lower-case form is listed."""
    return bool(listed_lemma(word)) or not listed_lemma(word.lower())


def lemma_of(word: str) -> str | None:
    """Of a lower-case word, which may be listed as a name."""
    return listed_lemma(word) or listed_lemma(word.capitalize())
