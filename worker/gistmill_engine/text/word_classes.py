"""The part that each word can play in a keyphrase. A tagger would cost more than the summary."""

from functools import cache
from itertools import repeat

import numpy as np

from gistmill_engine.arrays import Flags, Scores
from gistmill_engine.models import trained
from gistmill_engine.patterns import lazy
from gistmill_engine.text import characters
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.tokens import Tokens, joined
from gistmill_engine.text.word_tables import WordTable

# Only names go on across these: the Bank of England.
_LINKS = frozenset({"of", "de", "del", "di", "du", "da", "van", "von"})
_BEFORE_VERBS = frozenset(
    "to not will would can could may might must should i we you they he she it who".split()
)
_VAGUE = """
    bit blah dr dunno folks guy guys http https kind kinda lot lots one ones right sort sorta stuff
    thing things way
"""
# Not even as part of a name.
_NO_SUBJECT = """
    hey hi hello mr mrs ms inc laughter laughs crosstalk inaudible hereby herein hereof hereto
    hereunder thereof therein thereto thereunder whereas
"""
_GREETINGS = "hi hello hey dear thanks".split()
CALENDAR = """
    january february march april may june july august september october november december jan feb
    mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday friday saturday
    sunday mon tue tues wed thu thurs fri sat am pm a.m p.m utc gmt est edt pst pdt cet cest
""".split()
_LINK_ENDS = lazy(r"(?:://|@|\.[a-z]{2,3}/)\S+")
# It opens with a mark, which is found many times faster.
_MAY_BE_A_LINK = lazy(r"/(?:/|(?<=\.[a-z]{2}/)|(?<=\.[a-z]{3}/))")
_LONGEST_NAME = 64
_NOUN, _NOUN_OR_VERB, _ADJECTIVE, _OTHER, _LINK, _BEFORE_VERB, _NOTHING = range(7)
_NO = np.zeros(1, bool)
_CODES = {"noun": _NOUN, "noun or verb": _NOUN_OR_VERB, "adjective": _ADJECTIVE, "other": _OTHER}


def phrase_roles(analysis: Analysis) -> tuple[Flags, Flags, Flags, Flags]:
    """For each token: whether it can start a phrase, be in one, end one, and go on with one."""
    tokens = analysis.tokens
    classify = _english_classes if analysis.language == "en" else _plain_classes
    classes = tokens.of_forms(classify).astype(np.int8)[tokens.ids]
    capital, after_capital = tokens.capitalized, _previous(tokens.capitalized)
    hyphened = tokens.after_binder.copy()
    hyphened[1:] &= tokens.starts[1:] - tokens.ends[:-1] == 1
    hyphened[:1] = False
    attached = tokens.attached | hyphened
    before_hyphen = _next(hyphened)
    named = capital & attached
    verb = (classes == _NOUN_OR_VERB) & _previous(classes == _BEFORE_VERB)
    nominal = (classes <= _NOUN_OR_VERB) & ~verb
    plain = nominal | (classes == _ADJECTIVE)
    if analysis.language == "en":
        # Two letters such as "th" are most often a word that was broken off, unlike "UK" or "Q1".
        plain &= (tokens.kinds[tokens.ends - 1] != characters.LETTER) | (tokens.widths != 2)
    bound = named | hyphened
    inner = tokens.content & (plain | bound | before_hyphen) & (classes != _NOTHING)
    inner &= ~(
        _in_stamps(tokens, named & after_capital, analysis.language) | _name_those_present(analysis)
    )
    link = (classes == _LINK) & after_capital & _previous(tokens.content) & _next(capital)
    # German gives every noun a capital.
    if analysis.language == "de":
        heads, goes_on = capital, attached
    else:
        heads = nominal | bound
        goes_on = attached & (~capital | after_capital | _previous(link) | hyphened)
    return (
        inner & ~(hyphened | link),
        inner | link,
        inner & heads & ~(before_hyphen | link),
        goes_on,
    )


def is_noun(word: str) -> bool:
    """Whether a lower-case English word can be one."""
    return _english_class(word) <= _NOUN_OR_VERB


def is_adjective(word: str) -> bool:
    return _english_class(word) == _ADJECTIVE


def _name_those_present(analysis: Analysis) -> Flags:
    """Those who speak or are greeted are often named, but are not what the talk is about."""
    tokens = analysis.tokens
    speakers = {block.speaker for document in analysis.documents for block in document.blocks}
    present = tokens.are(" ".join(filter(None, speakers)).lower().split())
    if not tokens.form_ids.keys().isdisjoint(_GREETINGS):
        greeted = _previous(tokens.are(_GREETINGS)) & tokens.capitalized & tokens.follows
        present |= np.bincount(tokens.ids, greeted)[tokens.ids] > 0
    return present & tokens.capitalized


def _in_stamps(tokens: Tokens, in_a_name: Flags, language: str) -> Flags:
    """Dates, times, units and links. In any language, the first three mostly follow a number."""
    number, uses = tokens.numeric, np.bincount(tokens.ids)
    counted, before_number = _previous(number), _next(number)
    is_unit = (uses > 2) & (np.bincount(tokens.ids[counted], minlength=len(uses)) > 0.7 * uses)
    stamps = np.where(number, counted | before_number, is_unit[tokens.ids])
    if language == "en":
        # Not Black Friday.
        calendar = tokens.are(CALENDAR) & (tokens.capitalized | counted)
        stamps |= calendar & (~in_a_name | before_number | _previous(calendar))
    if "@" in (text := joined(tokens.texts)) or _MAY_BE_A_LINK.search(text):
        for link in _LINK_ENDS.finditer(text):
            earliest = max(link.start() - _LONGEST_NAME, 0)
            start = max(earliest, *(text.rfind(gap, earliest, link.start()) for gap in " \n"))
            span = np.array([start, link.end()], tokens.starts.dtype)
            stamps[slice(*tokens.starts.searchsorted(span))] = True
    return stamps


def class_by_ending(word: str) -> str:
    if word.endswith(("ed", "ly")):
        return "other"
    return "adjective" if word.endswith(("al", "ic", "ous", "ive", "ble")) else "noun"


def _plain_class(word: str) -> int:
    if word in _LINKS:
        return _LINK
    return _NOUN if len(word) > 1 and not word[0].isdigit() else _OTHER


def _plain_classes(words: list[str], terms: list[str]) -> Scores:
    return np.fromiter(map(_plain_class, words), float, len(words))


def _english_classes(words: list[str], terms: list[str]) -> Scores:
    classes = _lexicon()(words)
    unlisted = (classes < 0).nonzero()[0].tolist()
    classes[unlisted] = [
        _plain_class(words[at]) or _CODES[class_by_ending(words[at])] for at in unlisted
    ]
    return classes


def _english_class(word: str) -> float:
    return float(_english_classes([word], [])[0])


@cache
def _lexicon() -> WordTable:
    classes: dict[str, int] = {}
    for name, words in [*trained.read(trained.shipped("word_classes")).items(), ("other", _VAGUE)]:
        classes.update(zip(words.split(), repeat(_CODES[name])))
    classes |= dict.fromkeys(_LINKS, _LINK) | dict.fromkeys(_BEFORE_VERBS, _BEFORE_VERB)
    classes |= dict.fromkeys(_NO_SUBJECT.split(), _NOTHING)
    return WordTable(classes, classes.values(), otherwise=-1)


def _previous(flags: Flags) -> Flags:
    return np.concatenate((_NO, flags))[:-1]


def _next(flags: Flags) -> Flags:
    return np.concatenate((flags, _NO))[1:]
