"""Praise, complaint or neither: two logistic regressions on the words and word pairs of a text.

One says which side the text is on, and the other whether it gives an opinion at all. Each feature
counts once however often it occurs, and negation is marked (Pang, Lee and Vaithyanathan 2002).
"""

import math
import re
from functools import cache
from itertools import pairwise

from gistmill_engine.models import trained
from gistmill_shared.schemas.results import Tone

_TOKEN = re.compile(r"[a-z]+(?:'[a-z]+)?|[.,!?;:]")
_NEGATIONS = frozenset(
    {"not", "no", "never", "cannot", "without", "hardly", "nothing"}
    | {"cant", "didnt", "doesnt", "dont", "isnt", "wasnt", "wont"}
)
_CLAUSE_ENDS = frozenset([*".,!?;:", "but"])
_NEGATED_WORDS = 3
# These put the negation on what follows them: "I don't think that you will be disappointed".
_PASS_NEGATION_ON = frozenset(
    """
    a an the at all any as be been being ever even really too very so that to have had has
    think believe you you'll i it it's will would could
    """.split()
)
_NEUTRAL_WITHIN = 0.1


def features(text: str) -> set[str]:
    tokens, negated = [], 0
    for token in _TOKEN.findall(text.lower().replace("’", "'")):
        if token in _NEGATIONS or token.endswith("n't"):
            token, negated = "not", _NEGATED_WORDS
        elif token in _CLAUSE_ENDS:
            negated = 0
        elif negated:
            token, negated = f"~{token}", negated - (token not in _PASS_NEGATION_ON)
        tokens.append(token)
    return {*tokens, *map(" ".join, pairwise(tokens))}


def damping(found: set[str]) -> float:
    """What a sum of weights is scaled by, so that long and short texts are comparable."""
    return 1 / math.sqrt(len(found) + 4)


def positivity(text: str) -> float:
    """Of an English text: from 0 for a complaint to 1 for praise, and near 0.5 for neither."""
    found = features(text)
    bias, weights = _model()
    # fsum gives the same total in any order, and a set's order differs between processes.
    known = zip((0.0, 0.0), *filter(None, map(weights.get, found)), strict=True)
    side, opinion = (math.fsum(each) * damping(found) for each in known)
    # Steeper than the model's own curve, so that a faint sign of an opinion counts for nothing.
    has_opinion = (1 + math.tanh(1.25 * (opinion + bias))) / 2
    return (1 + has_opinion * math.tanh(side / 2)) / 2


@cache
def _model() -> tuple[float, dict[str, tuple[float, float]]]:
    """The bias of opinion, and each feature's weights for side and opinion, in one look-up."""
    model = trained.read(trained.shipped("sentiment"))
    side, opinion = model["side"], model["opinion"]
    weights = {name: (side.get(name, 0.0), opinion.get(name, 0.0)) for name in side | opinion}
    return model["opinion_bias"], weights


def tone_of(score: float) -> Tone:
    if abs(score - 0.5) < _NEUTRAL_WITHIN:
        return "neutral"
    return "positive" if score > 0.5 else "negative"
