"""Score the ranker on training texts that it was not fitted to.

`python -m training.ranker.validate DATA_DIR` cross-validates, and then leaves out each kind whole.
"""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.kinds import LENGTHS, mean_of, rouge, stems
from dev.arguments import data_folder
from dev.tables import print_table
from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.finding.methods import auto, lead
from gistmill_engine.finding.ranker.model import Ranker, Reading
from gistmill_engine.finding.ranker.variety import VarietyWeigher
from gistmill_engine.finding.selection import select
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options
from training.ranker.cases import load_cases
from training.ranker.examples import Example, load_examples
from training.ranker.stages import train
from training.ranker.teacher import sentence_encoder

_FOLDS = 3

Results = dict[str, list[tuple[float, float]]]


def lexrank(analysis: Analysis) -> Scores:
    """Erkan and Radev 2004: the walk over cosines above 0.1 settles in proportion to degree."""
    vectors = analysis.matrix_of(analysis.weights)
    degrees = (vectors @ vectors.T > 0.1).sum(axis=1)
    return np.asarray(degrees / max(degrees.max(), 1))


def held_out(
    examples: list[Example],
    part_of: Callable[[Example], object],
    trained_on: Callable[[list[Example]], Ranker],
) -> Results:
    results: Results = defaultdict(list)
    for part in dict.fromkeys(map(part_of, examples)):
        model = trained_on([each for each in examples if part_of(each) != part])
        for each in examples:
            if part_of(each) == part:
                reading = model.read_features(each.outline, each.of_terms, each.of_sentences)
                _record(results, each, auto.from_ranks(each.outline, reading.ranks), reading)
    return results


def baseline(examples: list[Example], score: Callable[[Analysis], Scores]) -> Results:
    results: Results = defaultdict(list)
    for each in examples:
        _record(results, each, score(each.outline.analysis), None)
    return results


def _record(results: Results, example: Example, scores: Scores, reading: Reading | None) -> None:
    if not example.stripped:
        analysis = example.outline.analysis
        options = Options(method="lead", **LENGTHS[example.kind])
        weigher = VarietyWeigher(analysis, scores, options, reading) if reading else None
        rows = select(analysis, scores, options, weigher=weigher)
        summary = stems(" ".join(analysis.texts[row] for row in rows))
        name = "news, Daily Mail" if example.outlet == "dailymail" else example.kind
        results[name].append(rouge(summary, example.reference))


def main(data: Path) -> None:
    examples = load_examples(data)
    embed = sentence_encoder()

    def trained_on(kept: list[Example]) -> Ranker:
        return train(kept, load_cases(data, kept), embed)

    # Titles are withheld from every other text, so the folds go by pairs.
    validated = held_out(examples, lambda each: each.number // 2 % _FOLDS, trained_on)
    others = [
        held_out(examples, lambda each: each.kind, trained_on),
        baseline(examples, lexrank),
        baseline(
            examples, lambda analysis: lead.score(analysis, Context(EngineSettings(), Path()))
        ),
    ]
    print_table(
        ["Kind", "Texts", "Cross-validated", "Kind left out", "LexRank", "Lead"],
        (
            [
                kind,
                len(scores),
                mean_of(scores, interval=True),
                *(mean_of(each[kind]) for each in others),
            ]
            for kind, scores in validated.items()
        ),
    )


if __name__ == "__main__":
    main(data_folder())
