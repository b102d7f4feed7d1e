"""Train the `naive-bayes` method: `python -m training.naive_bayes DATA_DIR`."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

from dev.arguments import data_folder
from gistmill_engine.arrays import Flags
from gistmill_engine.context import Context, Source
from gistmill_engine.finding.methods import naive_bayes
from gistmill_engine.models import trained
from gistmill_engine.readers import read_text
from gistmill_engine.text.analysis import Analysis, analyse
from gistmill_engine.text.tokens import terms_of
from gistmill_shared.schemas.engine_settings import EngineSettings
from training.corpus import training_records
from training.held_out import split

_IMPORTANT_SHARE = 0.2
_MIN_DOCUMENTS = 5

Labelled = tuple[Analysis, Flags]


def label(text: str, reference: str) -> Labelled:
    """A sentence is important if its cosine with the reference is in its document's top fifth."""
    analysis = analyse([read_text(Source("text", text=text))], "en")
    wanted = Counter(terms_of(reference, "en"))
    # The reference's length would divide every cosine alike.
    vectors = analysis.matrix_of(analysis.weights)
    cosines = vectors @ (np.array([wanted[term] for term in analysis.terms]) * analysis.idf)
    return analysis, cosines > np.quantile(cosines, 1 - _IMPORTANT_SHARE)


def log_odds(
    yes: Mapping[str, float], no: Mapping[str, float], features: Sequence[str], smoothing: float
) -> dict[str, float]:
    """Multinomial Naive Bayes: log likelihood ratios, from the feature totals of each class."""

    def log_likelihoods(totals: Mapping[str, float]) -> list[float]:
        smoothed = [totals.get(feature, 0) + smoothing for feature in features]
        whole = math.fsum(smoothed)
        return [math.log(total / whole) for total in smoothed]

    pairs = zip(features, log_likelihoods(yes), log_likelihoods(no), strict=True)
    return {feature: round(in_yes - in_no, 2) for feature, in_yes, in_no in pairs}


def train(rows: list[dict[str, str]]) -> dict[str, object]:
    yes: dict[str, float] = defaultdict(float)
    no: dict[str, float] = defaultdict(float)
    documents: Counter[str] = Counter()
    labels: Counter[bool] = Counter()
    for row in rows:
        analysis, important = label(row["text"], row["summary"])
        vectors = analysis.matrix_of(analysis.weights)
        for totals, members in ((yes, important), (no, ~important)):
            weights = (vectors.T @ members).tolist()
            for term, weight in zip(analysis.terms, weights, strict=True):
                totals[term] += weight
        documents.update(analysis.terms)
        labels.update(important.tolist())
    known = [term for term, count in documents.items() if count >= _MIN_DOCUMENTS]
    return {
        "prior": round(math.log(labels[True] / labels[False]), 2),
        "terms": log_odds(yes, no, known, smoothing=1),
    }


def area_under_curve(analysis: Analysis, important: Flags) -> float:
    """How often an important sentence outscores another of its document."""
    scores = naive_bayes.score(analysis, Context(EngineSettings(), Path()))
    chosen, others = scores[important], scores[~important]
    return float(
        mannwhitneyu(chosen, others, method="asymptotic").statistic / chosen.size / others.size
    )


def main(data: Path) -> None:
    training, held_out = split(training_records(data))
    trained.write(trained.shipped("naive_bayes"), train(training))
    labelled = (label(row["text"], row["summary"]) for row in held_out)
    areas = [area_under_curve(*each) for each in labelled if each[1].any()]
    print(f"Held out: area under the ROC curve {np.mean(areas):.3f}, {len(areas)} documents")


if __name__ == "__main__":
    main(data_folder())
