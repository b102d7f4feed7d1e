"""Wording a result's answers, minutes and themes. One that fails the check stays a quotation."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.tokens import terms_of, tokenize
from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.chat import prompts
from gistmill_engine.writing.chat.model import model_for
from gistmill_engine.writing.chat.reading import Reading
from gistmill_engine.writing.chat.replies import sentences_in
from gistmill_engine.writing.compose import remembered
from gistmill_shared.schemas.chat import ChatReply
from gistmill_shared.schemas.results import Answer, Minute, Minutes, Result, Sentence, Theme

_WORDS = 30
# The least of a minute's terms that its wording keeps, and the most of the wording's that are new.
_LEAST_KEPT, _MOST_NEW = 0.3, 0.35


class _Item(NamedTuple):
    holder: Answer | Minute | Theme
    task: str
    most_sentences: int = 1


def word_items(brief: Brief, result: Result) -> None:
    _word(brief, list(_items(result)))


def word_minutes(brief: Brief, minutes: Minutes) -> None:
    _word(brief, list(_minute_items(minutes)))


def _word(brief: Brief, items: Sequence[_Item]) -> None:
    if not items:
        return
    asked = repr([(item.task, list(map(_place, item.holder.sentences))) for item in items])
    texts = remembered(brief, asked, list[str], lambda: _written(brief, items))
    for item, text in zip(items, texts, strict=True):
        item.holder.text = text or item.holder.text or f"“{item.holder.sentences[0].line}”"


def _items(result: Result) -> Iterator[_Item]:
    for answer in result.answers or ():
        if answer.answered:
            task = f"Using only the text, answer in one or two full sentences: {answer.question}"
            yield _Item(answer, task, 2)
    if result.minutes:
        yield from _minute_items(result.minutes)
    for theme in result.themes or ():
        yield _Item(theme, "Say in one short sentence what these people all say.")


def _minute_items(minutes: Minutes) -> Iterator[_Item]:
    """Not those that were undone, which would read as if they stood."""
    for decision in minutes.decisions:
        yield _Item(decision, "Say in one sentence what was decided.")
    for action in minutes.actions:
        opening = f"{action.owner} will" if action.owner else "Someone needs to"
        yield _Item(action, f'Say in one sentence what is to be done. Begin with "{opening}".')


def _written(brief: Brief, items: Sequence[_Item]) -> list[str]:
    """Empty for those that are to stay as they are."""
    model = model_for(brief)
    quoted = {_place(own): own for item in items for own in item.holder.sentences}
    row_of = {place: row for row, place in enumerate(sorted(quoted))}
    brief = replace(
        brief, analysis=_analysis_of(brief.analysis, list(map(quoted.__getitem__, row_of)))
    )
    rows = [sorted({row_of[_place(own)] for own in item.holder.sentences}) for item in items]
    requests = [
        prompts.request(brief, Reading(own), item.task, _WORDS * item.most_sentences, model.window)
        for item, own in zip(items, rows, strict=True)
    ]
    fitting = [index for index, request in enumerate(requests) if model.spare(request) >= 0]

    def is_enough(position: int, reply: ChatReply) -> bool:
        brief.context.progress("summarizing", 1)
        # A server's first sentences may be reasoning, with no tag before it.
        count = len(sentences_in(reply, brief.language))
        return model.is_local and count >= items[fitting[position]].most_sentences

    texts = [""] * len(items)
    replies = model.ask([requests[index] for index in fitting], is_enough)
    for index, reply in zip(fitting, replies, strict=True):
        sentences = sentences_in(reply, brief.language)[: items[index].most_sentences]
        claims = map(brief.checker.against(rows[index], asked=items[index].task), sentences)
        if reply.finish in ("stop", "enough") and all(own and not own.fault for own in claims):
            text = " ".join(sentences)
            texts[index] = "" if _strays(brief, items[index], text) else text
    return texts


def _strays(brief: Brief, item: _Item, text: str) -> bool:
    """Whether a minute has become another. The check is too lenient with rambling speech."""
    if not isinstance(item.holder, Minute) or brief.language != brief.analysis.language:
        return False
    said = " ".join([item.task, *(own.line for own in item.holder.sentences)])
    terms, own, known = (set(terms_of(each, "en")) for each in (text, item.holder.text, said))
    is_another = len(terms & own) < _LEAST_KEPT * len(own)
    return is_another or len(terms - known) > _MOST_NEW * len(terms)


def _place(sentence: Sentence) -> tuple[int, int, int]:
    return sentence.source, sentence.start, sentence.end


def _analysis_of(whole: Analysis, sentences: Sequence[Sentence]) -> Analysis:
    """With these as its rows. An answer may be a heading or a table's row, which `whole` lacks."""
    texts = [own.line for own in sentences]
    sources, starts, ends = np.array(list(map(_place, sentences))).T
    blocks = [
        bisect_right(whole.documents[own.source].blocks, own.start, key=itemgetter(0)) - 1
        for own in sentences
    ]
    tokens = tokenize(texts, whole.language)
    return Analysis(
        whole.documents, whole.language, texts, sources, starts, ends, np.array(blocks), tokens
    )
