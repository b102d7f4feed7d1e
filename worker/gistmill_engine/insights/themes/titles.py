"""A theme's title: a phrase of its members, cut short as a person would: "Card not working"."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean

import numpy as np
import regex

from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.polarity import positivity, tone_of
from gistmill_engine.models.encoders import Floats
from gistmill_engine.text.terms import term_finder
from gistmill_engine.text.word_classes import is_adjective, is_noun
from gistmill_shared.schemas.results import Tone

# The terms of a phrase, in no order, so that "flight cancelled" and "cancelled flights" are one.
Key = frozenset[str]

_TOKEN = regex.compile(r"\w+(?:['’-]\w+)*|[^\w\s]")
_CLAUSE_END = regex.compile(r"\p{Terminal_Punctuation}")
_NEGATION = re.compile(r"(?:is|are|was|were|has|have|had)n'?t")
_DO_NOT = re.compile(r"\b(do|does|did)(?: not|nt)\b", re.IGNORECASE)
_LEFT_OUT = frozenset(
    """
    a an the my our your his her their its this am is are was were be been being has have had do
    does did got still just very so really too quite extremely again also always already even
    incredibly absolutely totally completely super pretty
    """.split()
)
# Stop words that a title may have, by where they may stand.
_NEGATIONS = frozenset("no not never can't cannot won't doesn't don't didn't".split())
_FIRST = _NEGATIONS | {"on"}
_INSIDE = _FIRST | {"of", "for", "to", "in", "at", "with", "from", "up", "out", "off"}
_PARTICLES = frozenset({"up", "out", "off", "down", "in", "back"})
_VAGUE = frozenset(
    """
    actually able amp day get go going guy hello help hey hi know like lot make need new please
    possible say see tell thing think time today try u want way yesterday
    buy else hour love minute month night one purchase start stay suppose wear week year
    """.split()
)
_MOST_WORDS = 4
_SHORTLIST = 30
# Members of more words have many phrases in passing, so a title must be in this share of them.
_LONG_MEMBER, _SHARED = 30, 0.2
# A phrase is rarer than its words, and says more.
_PHRASE_WORTH = 2.5


def titles_of(
    groups: Sequence[Sequence[str]],
    centres: Floats,
    tones: Sequence[Tone | None],
    language: str,
    likeness: Likeness,
) -> list[str]:
    """For each group of texts. No two are the same, and one is empty if there is no phrase."""
    spellings: defaultdict[Key, Counter[str]] = defaultdict(Counter)
    uses: list[Counter[Key]] = []
    for texts in groups:
        uses.append(Counter())
        for text in texts:
            phrases = dict(
                _english_phrases(text) if language == "en" else _plain_phrases(text, language)
            )
            # Every word is counted, though not every word can be a title by itself.
            uses[-1].update({*phrases, *(_word(term) for key in phrases for term in key)})
            for key, spelling in phrases.items():
                spellings[key][spelling] += 1
    everywhere = sum(uses, Counter())
    titles, taken = [], set[Key]()
    for index, (texts, own) in enumerate(zip(groups, uses, strict=True)):
        keys, worth = _shortlist(
            own, everywhere, len(texts), (own.keys() & spellings.keys()) - taken
        )
        if not keys:
            titles.append("")
            continue
        spelled = [spellings[key].most_common(1)[0][0] for key in keys]
        cosines = likeness.vectors(spelled) @ centres.T
        others = np.delete(cosines, index, axis=1).max(axis=1, initial=0)
        merit = cosines[:, index] - 0.2 * others + 0.08 * np.log(worth)
        # "Friendly staff" is no title for complaints that they were not.
        merit -= 0.2 * np.array([_contradicts(each, tones[index]) for each in spelled])
        merit -= 0.15 * np.array([_is_one_members(key, own, len(texts)) for key in keys])
        if fmean(len(text.split()) for text in texts) > _LONG_MEMBER:
            merit -= 0.4 * np.array([own[key] < _SHARED * len(texts) for key in keys])
        # Nor are "Staff" and "Hotel staff" two themes to a reader.
        merit -= 0.1 * np.array([any(key < old or old < key for old in taken) for key in keys])
        best = int(merit.argmax())
        taken.add(keys[best])
        titles.append(_as_title(spelled[best], tones[index]))
    return titles


def _as_title(phrase: str, tone: Tone | None) -> str:
    """A thing that is complained of is "Meter problems". A word that complains stands alone."""
    if tone == "negative" and " " not in phrase and tone_of(positivity(phrase)) != "negative":
        phrase = f"{term_finder('en')(phrase) if phrase.islower() else phrase} problems"
    return phrase[0].upper() + phrase[1:] if phrase.split()[0].islower() else phrase


def _is_one_members(key: Key, uses: Counter[Key], size: int) -> bool:
    """Whether it tells one member's story: "Bill shows late fee" is not what ten bills share."""
    words = key - _PARTICLES - {"not"}
    return size > 1 and uses[key] == 1 and any(uses[_word(term)] < 2 for term in words)


def _word(term: str) -> Key:
    return frozenset([term])


def _contradicts(phrase: str, tone: Tone | None) -> bool:
    if tone is None:
        return False
    own = tone_of(positivity(phrase))
    return own not in (tone, "neutral") and (tone != "neutral" or own == "positive")


def _shortlist(
    own: Counter[Key], everywhere: Counter[Key], size: int, free: set[Key]
) -> tuple[list[Key], list[float]]:
    """The phrases that are common here and rare elsewhere, and whose words each are too."""

    def worth(key: Key) -> float:
        words = [own[_word(term)] for term in key if term != "not"]
        spread = (own[key] ** 2 * min(words)) ** (1 / 3) / size
        return float(spread * own[key] / everywhere[key] * (_PHRASE_WORTH if len(key) > 1 else 1))

    keys = sorted(sorted(free, key=sorted), key=worth, reverse=True)[:_SHORTLIST]
    return keys, list(map(worth, keys))


def _plain_phrases(text: str, language: str) -> Iterator[tuple[Key, str]]:
    """With no grammar to go by: a word, a pair of words, or a short clause, which is whole."""
    term_of = term_finder(language)
    for clause in _CLAUSE_END.split(text):
        words = [word for word in _TOKEN.findall(clause) if word[0].isalnum()]
        terms = [term_of(word.lower()) if len(word) > 1 else "" for word in words]
        if any(terms) and len(words) <= _MOST_WORDS + 1:
            yield frozenset(filter(None, terms)), " ".join(words)
        for first, size in product(range(len(words)), (1, 2)):
            if all(own := terms[first : first + size]) and words[first][0].isalpha():
                yield frozenset(own), " ".join(words[first : first + size])


def _english_phrases(text: str) -> Iterator[tuple[Key, str]]:
    words, term_of = list(_words(text)), term_finder("en")
    terms = [term_of(word.lower()) if word[0].isalpha() and len(word) > 1 else "" for word in words]
    for first in range(len(words)):
        for last in range(first, min(first + _MOST_WORDS, len(words))):
            spelled, own = words[first : last + 1], terms[first : last + 1]
            lower = [word.lower() for word in spelled]
            if not own[-1] and not lower[-1].isalpha() and lower[-1] not in _FIRST:
                break
            if _is_english_title(lower, own):
                negation = ["not"] * bool(set(lower) & _NEGATIONS)
                particle = [lower[-1]] * (not own[-1])
                # "The room was noisy" is titled "noisy room".
                if len(own) == 2 and all(own) and _is_turned(*lower):
                    spelled.reverse()
                yield frozenset([*filter(None, own), *negation, *particle]), " ".join(spelled)


def _is_turned(first: str, second: str) -> bool:
    return is_noun(first) and is_adjective(second)


def _words(text: str) -> Iterator[str]:
    """Without articles and the like. A capital is kept only where it may mark a name."""
    before = "."
    for word in _TOKEN.findall(_DO_NOT.sub(r"\1n't", text.replace("’", "'"))):
        lower = word.lower()
        is_plain = (before in ".!?" and word.istitle()) or (word.isupper() and len(word) > 4)
        if _NEGATION.fullmatch(lower):
            yield "not"
        elif lower not in _LEFT_OUT:
            is_plain |= word.istitle() and lower in _INSIDE
            yield lower if is_plain or text.isupper() else word
        before = word


def _is_english_title(words: list[str], terms: list[str]) -> bool:
    if not _VAGUE.isdisjoint(terms) or not any(terms):
        return False
    if len(words) == 1:
        return is_noun(words[0])
    if not (terms[0] or words[0] in _FIRST):
        return False
    if not all(
        term or word in _INSIDE for word, term in zip(words[1:-1], terms[1:-1], strict=True)
    ):
        return False
    return bool(terms[-1]) or (words[-1] in _PARTICLES and bool(terms[-2]) and words[0] in _FIRST)
