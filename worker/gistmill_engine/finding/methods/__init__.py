"""One module a method, each with `score(analysis, context)`: a score for every sentence.

A module may also name a `WEIGHER`, which revises the scores as sentences are chosen.
"""

from functools import cache
from importlib import import_module
from types import ModuleType

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.finding.weighing import Weigher
from gistmill_engine.text.analysis import Analysis
from gistmill_shared.schemas.methods import METHODS, Method
from gistmill_shared.schemas.options import Options


def score(method: Method, analysis: Analysis, context: Context) -> Scores:
    scores: Scores = _module(method).score(analysis, context)
    # Equal scores must compare equal, so that the earlier sentence wins and not rounding error.
    return scores.round(12)


def weigher_for(analysis: Analysis, scores: Scores, options: Options) -> Weigher:
    kind: type[Weigher] = getattr(_module(options.method), "WEIGHER", Weigher)
    return kind(analysis, scores, options)


@cache
def _module(method: Method) -> ModuleType:
    return import_module(f"{__name__}.{METHODS[method].scorer}")
