"""Running each method on each example."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gistmill.evaluation.examples import Example
from gistmill.evaluation.metrics import best_sentences, measure
from gistmill_engine.context import Context, Source
from gistmill_engine.readers import read_text
from gistmill_engine.summary import summarize
from gistmill_engine.text.analysis import analyse
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.options import Options


class Confusion(NamedTuple):
    """Sentences, by whether the method chose them and whether they are among the best."""

    chosen_best: int
    chosen_other: int
    missed_best: int
    skipped_other: int


class Attempt(NamedTuple):
    example: Example
    summary: str
    metrics: list[float]
    milliseconds: float
    confusion: Confusion


@dataclass
class Trial:
    """One method's run over the examples."""

    options: Options
    attempts: list[Attempt] = field(default_factory=list)
    refusals: list[GistmillError] = field(default_factory=list)


def run_trials(
    examples: Iterable[Example], choices: Sequence[Options], context: Context
) -> list[Trial]:
    trials = [Trial(options) for options in choices]
    for example in examples:
        documents = [
            read_text(Source("text", text=text, title=example.title)) for text in example.texts
        ]
        try:
            best, candidates = _best_places(example, documents, choices[0].language)
        except GistmillError as error:
            for trial in trials:
                trial.refusals.append(error)
            continue
        for trial in trials:
            try:
                if not trial.attempts:
                    # Loading the method's model is no part of its time per document.
                    summarize(documents, trial.options, context)
                trial.attempts.append(
                    _attempt(example, documents, trial.options, context, best, candidates)
                )
            except GistmillError as error:
                trial.refusals.append(error)
    return trials


Places = set[tuple[int, int]]


def _best_places(
    example: Example, documents: Sequence[Document], language: str | None
) -> tuple[Places, Places]:
    """The source and start of the best sentences, and of all of them."""
    analysis = analyse(documents, language)
    places = list(zip(analysis.sources.tolist(), analysis.starts.tolist(), strict=True))
    rows = best_sentences(analysis.texts, example.references[0], analysis.language)
    return {places[row] for row in rows}, set(places)


def _attempt(
    example: Example,
    documents: Sequence[Document],
    options: Options,
    context: Context,
    best: Places,
    candidates: Places,
) -> Attempt:
    began = time.perf_counter()
    result = summarize(documents, options, context)
    milliseconds = 1000 * (time.perf_counter() - began)
    chosen = {(sentence.source, sentence.start) for sentence in result.sentences}
    cells = chosen & best, chosen - best, best - chosen, candidates - chosen - best
    metrics = measure(result.summary, example.references, result.language)
    return Attempt(example, result.summary, metrics, milliseconds, Confusion(*map(len, cells)))
