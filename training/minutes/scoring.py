"""The first model: a logistic regression over all lines for actions, and one for decisions."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import diags_array

from gistmill_engine.arrays import Flags
from gistmill_engine.insights.minutes.scoring import KINDS, features
from training.logistic import fit, matrix, worth_keeping
from training.minutes.examples import Conversation

# What a sentence counts for if it is of the kind, and if not. AMI marks few of those that are.
_IMPORTANCE = {
    "ami": (3.5, 0.3),
    "real": (4.0, 1.0),
    "research": (3.0, 0.35),
    "idle": (0.0, 1.0),
    "written": (9.0, 5.0),
}
# What a reader would keep counts for this share where AMI's annotators passed it over.
_PASSED_OVER = 0.3
# Cues are penalized least, and the words of neighbouring sentences most.
_SCALES = {"#": 2.0, "@": 0.6, "~": 0.35}
_PENALTY = 5.0
_MIN_SENTENCES = 4
# AMI has a quarter as many actions as decisions.
_FEW_ACTIONS = 2.0
# Most lines have no cue but these and state nothing. One of so many stands for them all.
_DULL, _ONE_IN = frozenset({"yes", "no", "past", "question"}), 5


class Sentences:
    """The labelled lines of all the conversations, as one table."""

    def __init__(self, conversations: Sequence[Conversation]) -> None:
        examples = []
        for index, (origin, _, lines, labels, verdicts) in enumerate(conversations):
            for row, found in enumerate(features(lines)):
                label, times = labels[row], 1.0
                if label == "-" and verdicts[row] in "AD":
                    label, times = verdicts[row], _PASSED_OVER
                elif label == "-" and lines[row].cues <= _DULL and origin != "written":
                    times = _ONE_IN * (row % _ONE_IN == 0)
                times *= _FEW_ACTIONS if (origin, label) == ("ami", "A") else 1
                weights = np.multiply(_IMPORTANCE[origin], times)
                if label != "?" and times:
                    examples.append((found, label, weights, index))
                if origin == "written":
                    # These are few, and are also given with no words, so that they teach the cues.
                    examples.append(
                        ({own for own in found if own[0] == "#"}, label, weights, index)
                    )
        rows, *columns = zip(*examples, strict=True)
        self._labels, self._importance, self._conversations = map(np.array, columns)
        counts = Counter(feature for found in rows for feature in found)
        self._names = sorted(name for name, count in counts.items() if count >= _MIN_SENTENCES)
        self._scale = np.array([_SCALES.get(name[0], 1.0) for name in self._names])
        self._table = (matrix(rows, self._names) @ diags_array(self._scale)).tocsr()

    def fitted(self, conversations: Flags) -> dict[str, dict[str, float]]:
        """On those that are flagged."""
        rows, model = conversations[self._conversations], {}
        for kind in KINDS:
            truths = self._labels[rows] == kind[0].upper()
            importance = np.where(truths, *self._importance[rows].T)
            weights = fit(self._table[rows], truths.astype(float), importance, _PENALTY)
            named = dict(zip(self._names, weights * self._scale, strict=True))
            model[str(kind)] = worth_keeping(named, 0.02)
        return model
