"""A title for a chapter that has no heading: what it says it is about, or what it dwells on."""

from functools import cached_property

import numpy as np

from gistmill_engine.arrays import Flags, Integers, Scores, share_of_best
from gistmill_engine.insights.chapters.announcements import announcements
from gistmill_engine.insights.chapters.contents import is_talk
from gistmill_engine.insights.keywords import Phrases
from gistmill_engine.insights.speech import capitalized
from gistmill_engine.text import characters
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.dictionary import listed_lemma
from gistmill_engine.text.word_classes import CALENDAR, is_noun

# Words for the talk itself, and others that name no subject.
_NO_SUBJECT = """
    topic lecture talk video episode podcast slide presentation question answer example foo foobar
    baz idea aim point reason fact people person minute moment previous next possible different
    various certain good couple colleague comment
"""
# In talk, a name alone is mostly of someone who is there or is known to all.
_NAME_IN_TALK = 0.35
# A subject is in every part of its chapter.
_PARTS = 4
_SHARE_FOR_A_SECOND = 0.5
# A term counts for this much once it is in a title.
_USED = 0.4
# A chapter bears out an announcement in its first half if it has this share of the sentences with
# one of its terms, and this many.
_OWN_SHARE, _OWN_USES = 0.5, 3
# Talk that opens with fewer words than this before its first shift has only been introduced.
_INTRODUCTION = 500
_SAME_ROOT = _ACRONYM = 4


class Titles:
    def __init__(self, analysis: Analysis, boilerplate: Flags, fitness: Scores) -> None:
        self._analysis, self._boilerplate, self._fitness = analysis, boilerplate, fitness
        self._is_english = analysis.language == "en"
        self._is_talk = any(own.cues or is_talk(own.blocks) for own in analysis.documents)

    @cached_property
    def announced(self) -> dict[int, str]:
        return announcements(self._analysis)

    @cached_property
    def _phrases(self) -> Phrases:
        return Phrases(self._analysis, self._boilerplate)

    @cached_property
    def _allowed(self) -> Scores:
        """What each term counts for."""
        tokens = self._analysis.tokens
        allowed = np.ones(len(tokens.terms))
        if self._is_english and self._is_talk:
            # A capital and then none: not an acronym.
            is_name = tokens.capitalized & (tokens.kinds[tokens.ends - 1] == characters.LETTER)
            columns = tokens.columns[tokens.content]
            allowed[np.bincount(columns, ~is_name[tokens.content]) == 0] = _NAME_IN_TALK
        if self._is_english:
            allowed[self._analysis.columns_of(" ".join([_NO_SUBJECT, *CALENDAR]))] = 0
        return allowed

    def of(self, rows: slice) -> str:
        """Empty if it has no phrase. Ask in order, so that later titles differ from earlier."""
        analysis = self._analysis
        own = slice(analysis.entries.offsets[rows.start], analysis.entries.offsets[rows.stop])
        columns, owners = analysis.entries.columns[own], analysis.entries.rows[own]
        uses = np.bincount(columns, minlength=len(analysis.terms))
        shares = uses / analysis.sentence_frequency
        is_own = (shares >= _OWN_SHARE) & (uses >= _OWN_USES) & (self._allowed > 0)
        title = "Introduction" if self._introduces(rows) else self._borne_out(rows, is_own * uses)
        if not title:
            parts = np.zeros((len(uses), _PARTS))
            parts[columns, (owners - rows.start) * _PARTS // (rows.stop - rows.start)] = 1
            standing = np.zeros(len(uses))
            np.maximum.at(standing, columns, self._fitness[owners])
            weights = shares**0.7 * np.sqrt(share_of_best(standing) * parts.mean(axis=1))
            weights *= np.minimum(uses / _OWN_USES, 1)
            title = self._dwelt_on(rows, weights * self._allowed)
        self._allowed[analysis.columns_of(title)] *= _USED
        return capitalized(title)

    def _introduces(self, rows: slice) -> bool:
        analysis = self._analysis
        source = analysis.source_rows[analysis.sources[rows.start]]
        is_brief = analysis.words[rows].sum() < min(_INTRODUCTION, analysis.words[source].sum() / 8)
        return bool(self._is_english and self._is_talk and rows.start == source.start and is_brief)

    def _borne_out(self, rows: slice, own_uses: Integers) -> str:
        """The announced subject that the chapter has most to say of."""
        early = range(rows.start, (rows.start + rows.stop) // 2 + 1)
        weights = {
            subject: own_uses[self._analysis.columns_of(subject)].max(initial=0)
            for subject in filter(None, map(self.announced.get, early))
        }
        best = max(weights, key=weights.__getitem__, default="")
        return best if best and 3 * weights[best] >= max(own_uses.max(), 1) else ""

    def _dwelt_on(self, rows: slice, weights: Scores) -> str:
        topics = self._phrases.topics(rows, weights)
        if self._is_english:
            sample = self._analysis.texts[rows.start]
            if 2 * sum(map(str.isupper, sample)) > len(sample):
                topics = [own.model_copy(update={"text": _unshouted(own.text)}) for own in topics]
            topics = [own for own in topics if _names_a_thing(own.text)] or topics
        second = [
            own
            for own in topics[1:]
            if own.score >= _SHARE_FOR_A_SECOND * topics[0].score
            and _roots(own.text).isdisjoint(_roots(topics[0].text))
        ]
        return (" and " if self._is_english else ", ").join(
            own.text for own in topics[:1] + second[:1]
        )


def _names_a_thing(phrase: str) -> bool:
    last = phrase.split()[-1]
    return not last.islower() or (is_noun(last) and not last.endswith(("ed", "ory")))


def _roots(phrase: str) -> set[str]:
    return {word[:_SAME_ROOT] for word in phrase.lower().split()}


def _unshouted(phrase: str) -> str:
    """Broadcast captions are all in capitals. What is short and no word may be an acronym."""
    words = phrase.lower().split()
    return " ".join(w if len(w) > _ACRONYM or listed_lemma(w) else w.upper() for w in words)
