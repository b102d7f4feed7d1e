"""One module a method, each with `score(analysis)`: a score for every sentence."""

from importlib import import_module

from gistmill_engine.arrays import Scores
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Method

# Imported on first use, since some load a model or a large library.
METHODS: dict[Method, str] = {
    "auto": "auto",
    "tfidf": "tfidf",
    "corpus-tfidf": "corpus_tfidf",
    "frequency": "frequency",
    "textrank": "textrank",
    "luhn": "luhn",
    "lsa": "lsa",
    "lda": "lda",
    "naive-bayes": "naive_bayes",
    "lead": "lead",
}


def score(method: Method, analysis: Analysis, settings: EngineSettings | None = None) -> Scores:
    table = [settings.corpus_table] if settings and method == "corpus-tfidf" else []
    scores: Scores = import_module(f"{__name__}.{METHODS[method]}").score(analysis, *table)
    # Equal scores must compare equal, so that the earlier sentence wins and not rounding error.
    return scores.round(12)
