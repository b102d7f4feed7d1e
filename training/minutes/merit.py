"""The second model: a logistic regression over the items that the first finds likely."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from gistmill_engine.insights.minutes.items import Item
from gistmill_engine.insights.minutes.merit import log_odds, traits
from training.logistic import fit, matrix, worth_keeping
from training.minutes.examples import Conversation

_KEPT = {"A": 1.0, "D": 1.0, "a": 0.4, "d": 0.4, "-": 0.0, "?": 0.0}
# What an item counts for if no one judged it. Most such are not worth keeping, but in AMI many are.
_UNJUDGED, _UNJUDGED_IN_AMI, _WRITTEN = 0.5, 0.1, 2.0
# The larger its scale, the less a weight is penalized. Meaning has one weight that both kinds
# share, and one that sets them apart.
_WORDS, _ODDS, _MEANING, _KIND = 0.5, 2.0, 3.0, 2.0
_PENALTY = 8.0
_MIN_ITEMS = 4
# Added to the weight of the first model's odds, which its likeliest items alone understate.
_TRUST = 0.3


def fitted(examples: Iterable[tuple[Conversation, Item]], by_meaning: bool) -> dict[str, Any]:
    pairs = [(own, item) for own, item in examples if item.chance and not _is_noted(own, item)]
    rows = [traits(own.lines, item) for own, item in pairs]
    counts = Counter(trait for row in rows for trait in row)
    names = sorted(name for name, count in counts.items() if count >= _MIN_ITEMS)
    scale = np.array([1.0 if name[0] == "#" else _WORDS for name in names])
    dense = np.array([[_ODDS * log_odds(item)] for _, item in pairs])
    if by_meaning:
        vectors = np.array([item.vector for _, item in pairs])
        sides = np.array([[1 if item.kind == "action" else -1] for _, item in pairs])
        dense = np.hstack([dense, _MEANING * vectors, _KIND * sides * vectors])
    table = hstack([matrix(rows, names) @ diags_array(scale), csr_array(dense)]).tocsr()
    truths, importance = np.array([_truth(*pair) for pair in pairs]).T
    weights, (odds, *meaning) = np.split(fit(table, truths, importance, _PENALTY), [len(names)])
    model: dict[str, Any] = {
        "traits": worth_keeping(dict(zip(names, weights * scale, strict=True)), 0.02),
        "odds": round(float(_ODDS * odds) + _TRUST, 3),
    }
    if by_meaning:
        shared, apart = np.reshape(meaning, (2, -1)) * [[_MEANING], [_KIND]]
        sided = {"action": shared + apart, "decision": shared - apart}
        model["meaning"] = {kind: own.round(2).tolist() for kind, own in sided.items()}
    return model


def _is_noted(conversation: Conversation, item: Item) -> bool:
    return conversation.lines[item.said[-1]].label is not None


def _truth(conversation: Conversation, item: Item) -> tuple[float, float]:
    """How surely it is to be kept, and what it counts for."""
    label, verdict = conversation.labels[item.said[-1]], conversation.verdicts[item.said[-1]]
    is_ami = conversation.origin == "ami"
    if is_ami and label == item.kind[0].upper():
        return 0.7 if verdict == "?" else 0.3 + 0.7 * _KEPT[verdict], 1
    if verdict == "?":
        return 0, _UNJUDGED_IN_AMI if is_ami else _UNJUDGED
    return _KEPT[verdict], _WRITTEN if conversation.origin == "written" else 1
