"""One logistic regression for actions, and one for decisions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import diags_array

from gistmill_engine.insights.minutes.scoring import KINDS, features
from training.logistic import fit, matrix, worth_keeping
from training.minutes.examples import Conversation

# What a sentence counts for if it is of the kind, and if not. AMI marks few of those that are.
IMPORTANCE = {"ami": (3.5, 0.3), "real": (4.0, 1.0), "idle": (0.0, 1.0), "written": (9.0, 5.0)}
# Cues are penalized least, and the words of neighbouring sentences most.
SCALES = {"#": 2.0, "@": 0.6, "~": 0.35}
PENALTY = 5.0
_MIN_SENTENCES = 3
# AMI has a quarter as many actions as decisions.
_FEW_ACTIONS = 2.0


def train(conversations: Sequence[Conversation]) -> dict[str, dict[str, float]]:
    examples = [
        (found, label, conversation.origin)
        for conversation in conversations
        for found, label in zip(features(conversation.lines), conversation.labels, strict=True)
        if label != "?"
    ]
    # Written examples are few, and are also given with no words, so that they teach the cues.
    examples += [
        ({feature for feature in found if feature[0] == "#"}, label, origin)
        for found, label, origin in examples
        if origin == "written"
    ]
    counts = Counter(feature for found, _, _ in examples for feature in found)
    names = sorted(feature for feature, count in counts.items() if count >= _MIN_SENTENCES)
    scale = np.array([SCALES.get(name[0], 1.0) for name in names])
    table = (matrix([found for found, _, _ in examples], names) @ diags_array(scale)).tocsr()
    model: dict[str, dict[str, float]] = {}
    for kind in KINDS:
        truths = np.array([label == kind[0].upper() for _, label, _ in examples])
        importance = np.where(truths, *np.array([IMPORTANCE[each[2]] for each in examples]).T)
        if kind == "action":
            importance[truths & np.array([each[2] == "ami" for each in examples])] *= _FEW_ACTIONS
        weights = fit(table, truths.astype(float), importance, PENALTY) * scale
        model[kind] = worth_keeping(dict(zip(names, weights, strict=True)), 0.02)
    return model
