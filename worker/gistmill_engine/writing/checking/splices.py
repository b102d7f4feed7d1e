"""How a written sentence was put together from the words of several others.

An entailment model accepts nearly any sentence whose phrases are all in its premise. Joining two
whole clauses is safe, and so is a name in place of "he". One sentence's subject or figure in place
of another's is not, so each clause is laid against the sentence that it follows most closely.
"""

import re
from collections.abc import Iterable, Sequence
from difflib import Match, SequenceMatcher
from itertools import pairwise, takewhile
from typing import NamedTuple

from gistmill_engine.text.dictionary import lemma_of, may_be_a_name
from gistmill_engine.text.stop_words import stop_words

_CLAUSE_ENDS = re.compile(r", (?:and|but|while|whereas) |; ")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+|[,;:.()—]|--| - ")
_FIGURE = re.compile(r"[$€£¥₹]\d|\d(?:%| ?per ?cent| (?:[mb]illion )?(?:dollars|euros|pounds))")
_CAPITALIZED = re.compile(r"\b[A-Z]\w+")
_PREPOSITIONS = frozenset("in on at for with after from by to during before".split())
_LINKS = _PREPOSITIONS | frozenset("and but or who which that as while when because".split())
_SUBJECT_TOKENS, _PHRASE_TOKENS = 3, 5
_PRONOUNS = frozenset("he she they it his her their its him them we our".split())
# Aligning takes time by the square of the length.
_MOST_TOKENS = 200


class Splice(NamedTuple):
    # Words from another sentence stand where the closest has others.
    is_swapped: bool
    # How many were taken from other sentences, and displace nothing.
    added: int


def splice_of(sentence: str, support: Sequence[str]) -> Splice:
    """That of its worst clause."""
    sources = list(map(_tokens, support))
    capitalized = _CAPITALIZED.findall(" ".join([sentence, *support]))
    names = _content(_tokens(" ".join(set(filter(may_be_a_name, capitalized)))))
    clauses = _CLAUSE_ENDS.split(sentence.rstrip("."))
    splices = [_splice(_tokens(own), sources, names) for own in clauses]
    return Splice(any(own.is_swapped for own in splices), max(own.added for own in splices))


def splices_a_figure(sentence: str, support: Sequence[str]) -> bool:
    """Whether a clause with a sum or a share says of it what another sentence says."""
    return any(
        _FIGURE.search(clause) and any(splice_of(clause, support))
        for clause in _CLAUSE_ENDS.split(sentence)
    )


def _splice(clause: list[str], sources: Sequence[list[str]], names: set[str]) -> Splice:
    source, runs = max(
        ((own, _shared_runs(own, clause)) for own in sources),
        key=lambda pair: sum(run.size for run in pair[1] if run.size > 1),
    )
    elsewhere = set().union(*map(_content, sources)) - _content(source)
    pairs = {pair for own in sources for pair in pairwise(own)}
    is_swapped, added, start, own_start = _takes_the_wrong_subject(source, runs), 0, 0, 0
    for run in [*runs, Match(len(source), len(clause), 0)]:
        left_out, put_in = source[start : run.a], clause[own_start : run.b]
        if not own_start:
            left_out.reverse()
        elif not run.size:
            left_out = _rest_of_phrase(left_out)
        start, own_start = run.a + run.size, run.b + run.size
        borrowed, joint = _content(put_in) & elsewhere, tuple(clause[run.b - 1 : run.b + 1])
        # As "Mayor Ana" does before "Okafor".
        describes = joint in pairs and names.intersection(joint[1:])
        if not borrowed or describes or _PRONOUNS.intersection(left_out[:1]):
            continue
        is_alias = _stands_for(put_in, left_out, names) or _stands_for(left_out, put_in, names)
        if _content(left_out).difference(clause) and not is_alias:
            is_swapped = True
        else:
            added += len(borrowed)
    return Splice(is_swapped, added)


def _stands_for(phrase: list[str], other: list[str], names: set[str]) -> bool:
    """As "the mayor" may for "Ana Okafor"."""
    is_described = "the" in phrase[:_PHRASE_TOKENS] and names.isdisjoint(phrase[:_PHRASE_TOKENS])
    return is_described and bool(_content(other)) and _content(other) <= names


def _takes_the_wrong_subject(source: list[str], runs: Sequence[Match]) -> bool:
    """As "Ana will speak" does of "After Ana, Ben will speak"."""
    if len(runs) < 2 or runs[0].b or runs[0].size > _SUBJECT_TOKENS:
        return False
    start, _, size = runs[0]
    is_object = start and source[start - 1] in {"of", *_PREPOSITIONS}
    return bool(is_object and _content(source[start + size : runs[1].a]))


def _shared_runs(source: list[str], clause: list[str]) -> list[Match]:
    """Not a lone stop word, which they share by chance."""
    runs = SequenceMatcher(None, source, clause, autojunk=False).get_matching_blocks()
    return [run for run in runs if run.size > 1 or _content(source[run.a : run.a + run.size])]


def _rest_of_phrase(tokens: list[str]) -> list[str]:
    """Up to the first mark. None after a link, since what was copied is whole without it."""
    words = list(takewhile(lambda token: token[0].isalnum(), tokens))
    return [] if _LINKS.intersection(words[:1]) else words


def _tokens(text: str) -> list[str]:
    tokens = _TOKEN.findall(text.lower())[:_MOST_TOKENS]
    return [own if own in stop_words("en") else lemma_of(own) or own for own in tokens]


def _content(tokens: Iterable[str]) -> set[str]:
    words = {own for own in tokens if own.isdigit() or (len(own) > 1 and own[0].isalnum())}
    return words - stop_words("en")
