"""Positive or negative: Naive Bayes over the words and word pairs that a text has.

Each counts once however often it occurs, and negation is marked (Pang, Lee and Vaithyanathan 2002).
"""

import math
import re
from collections.abc import Mapping
from itertools import pairwise, repeat

from gistmill_engine.models import trained

_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|[.,!?;:]")
_NEGATIONS = frozenset(
    {"not", "no", "never", "cannot", "without", "hardly", "nothing"}
    | {"cant", "didnt", "doesnt", "dont", "isnt", "wasnt", "wont"}
)
_CLAUSE_ENDS = frozenset([*".,!?;:", "but"])
_NEGATED_WORDS = 3
_CONFIDENCE = 2.0


def features(text: str) -> set[str]:
    tokens, negated = [], 0
    for token in _TOKEN.findall(text.lower().replace("’", "'")):
        if token in _NEGATIONS or token.endswith("n't"):
            token, negated = "not", _NEGATED_WORDS
        elif token in _CLAUSE_ENDS:
            negated = 0
        elif negated:
            token, negated = f"~{token}", negated - 1
        tokens.append(token)
    return {*tokens, *map(" ".join, pairwise(tokens))}


def positivity(text: str) -> float:
    """How likely an English text is to be positive. One with no known word gets 0.5."""
    found = features(text)
    log_odds: Mapping[str, float] = trained.load("sentiment")
    # fsum gives the same total in any order, and a set's order differs between processes.
    evidence = math.fsum(map(log_odds.get, found, repeat(0.0)))
    # Naive Bayes takes each feature as fresh evidence, so it is sure of any long text. Damping
    # by length keeps its verdict and makes scores of long and short texts comparable.
    return (1 + math.tanh(_CONFIDENCE * evidence / math.sqrt(len(found) or 1) / 2)) / 2
