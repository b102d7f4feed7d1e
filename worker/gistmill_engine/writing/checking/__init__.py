"""Citing and checking a written sentence, whichever model wrote it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property, partial

from gistmill_engine.context import Context
from gistmill_engine.models.encoders import Encoder, load_encoder
from gistmill_engine.models.store import carrying_on
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.language import language_of
from gistmill_engine.writing.checking import entailment, references
from gistmill_engine.writing.checking.conditions import drops_condition, makes_a_duty, makes_a_fact
from gistmill_engine.writing.checking.facts import Facts
from gistmill_engine.writing.checking.foreign_facts import ForeignFacts
from gistmill_engine.writing.checking.splices import splices_a_figure
from gistmill_engine.writing.checking.support import Support, SupportIndex
from gistmill_engine.writing.claims import Claim, Fault, quoted
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.results import Notice

# The sentence, or its best support in its place, or None if it has no support at all.
Check = Callable[[str], Claim | None]

# Under both, a sentence is about something else.
_LEAST_LIKENESS, _LEAST_COVER = 0.3, 0.3
# Where no model can judge entailment, a sentence must reach one of these.
_ENOUGH_LIKENESS, _ENOUGH_COVER = 0.55, 0.5
# With fewer of its pairs of words copied, it is a paraphrase, which moves words about.
_MOSTLY_COPIED = 0.75


class Checker:
    """For sentences in `language`. Without its models it checks words, and adds to `warnings`."""

    def __init__(
        self, analysis: Analysis, language: str, context: Context, warnings: list[Notice]
    ) -> None:
        self._analysis, self._language = analysis, language
        self._languages = {analysis.language}
        if len(analysis.documents) > 1:
            self._languages |= {language_of([own], None) for own in analysis.documents}
        self._is_english = self._languages | {language} == {"en"}
        self._encoder: Encoder | None = None
        self._judge: Encoder | None = None
        try:
            name = "minilm" if self._is_english else "minilm-multilingual"
            self._encoder = load_encoder(name, context)
            self._judge = load_encoder("minilm-nli", context) if self._is_english else None
        except GistmillError as error:
            # A translation has few words of its source.
            if language not in self._languages:
                raise
            warnings.append(carrying_on(error, "Sentences were checked by their words alone."))

    def against(self, rows: Sequence[int], misread: Collection[int] = (), asked: str = "") -> Check:
        """`rows` are what the model read, and `misread` those that it lacks a token for.

        It may also know a name from what it was `asked`.
        """
        passages = SupportIndex(self._analysis, rows, self._encoder)
        read = self._facts_of(self._analysis.texts[row] for row in rows)
        return cache(partial(self._check, passages, read, frozenset(misread), asked.casefold()))

    def following(self, earlier: Sequence[Claim], claim: Claim) -> Claim:
        """The claim, unless its "he" or "she" would be someone else after the `earlier` ones."""
        return references.resolved(self._analysis, earlier, claim) if self._is_english else claim

    def _check(
        self,
        passages: SupportIndex,
        read: Facts | ForeignFacts,
        misread: frozenset[int],
        asked: str,
        sentence: str,
    ) -> Claim | None:
        support = passages.behind(sentence)
        if not support or (support.likeness < _LEAST_LIKENESS and support.cover < _LEAST_COVER):
            return None
        # A whole book is searched only when the part that was read falls short.
        unread = read.lacks(sentence)
        unsupported = unread and self._whole.lacks(sentence)
        # What the source has only where the model did not read, it can only have guessed.
        is_guess = any(own.casefold() not in asked for own in unread)
        fault: Fault
        if unsupported:
            fault = "unsupported_facts"
        elif misread.intersection(support.rows):
            fault = "misread"
        elif self._is_english and drops_condition(sentence, self._analysis.texts[support.rows[0]]):
            fault = "condition_dropped"
        elif not is_guess and self._follows(sentence, support):
            return Claim(sentence, support.rows)
        else:
            fault = "not_supported"
        row = support.rows[0] if fault == "condition_dropped" else support.stand_in
        return quoted(self._analysis, row)._replace(unsupported=unsupported, fault=fault)

    def _follows(self, sentence: str, support: Support) -> bool:
        texts = [self._analysis.texts[row] for row in support.rows]
        if self._is_english and (
            makes_a_duty(sentence, texts)
            or makes_a_fact(sentence, texts)
            or (support.copied >= _MOSTLY_COPIED and splices_a_figure(sentence, texts))
        ):
            return False
        if self._judge:
            return entailment.follows(self._judge, self._analysis, sentence, support)
        is_near = not self._is_english and support.likeness >= _ENOUGH_LIKENESS
        return is_near or support.cover >= _ENOUGH_COVER

    @cached_property
    def _whole(self) -> Facts | ForeignFacts:
        return self._facts_of(document.text for document in self._analysis.documents)

    @cached_property
    def _labels(self) -> list[str]:
        """The titles, file names and speakers, which a model is shown beside the text."""
        labels: list[str | None] = []
        for document in self._analysis.documents:
            labels += [document.title, document.name, *{own.speaker for own in document.blocks}]
        return list(filter(None, labels))

    def _facts_of(self, texts: Iterable[str]) -> Facts | ForeignFacts:
        text = "\n".join([*texts, *self._labels])
        if self._is_english:
            return Facts(text)
        return ForeignFacts(text, self._languages, self._language, self._encoder)
