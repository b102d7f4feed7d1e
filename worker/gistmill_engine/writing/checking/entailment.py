"""Whether an English sentence follows from its support, as a small entailment model judges."""

import re
from collections.abc import Sequence

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.models.encoders import Encoder
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.cohesion import points_back
from gistmill_engine.writing.checking.support import Support
from gistmill_engine.writing.claims import speaker_of, spoken
from gistmill_engine.writing.wording import closed

# For `signs`, from `python -m training.entailment`.
_WEIGHTS = np.array([-1.52, 0.21, -0.27, -1.86, 1.6])
# An invented reason contradicts nothing and is near in meaning, so only these odds show it.
_LEAST_ENTAILMENT = -4
_SELF = re.compile(r"\bI(?:'(ll|m|ve|d))?\b")
_VERBS = {"ll": " will", "m": " is", "ve": " has", "d": " would"}


def follows(judge: Encoder, analysis: Analysis, sentence: str, support: Support) -> bool:
    own = signs(judge, analysis, sentence, support)
    return bool(own @ _WEIGHTS > 0 and own[1] > _LEAST_ENTAILMENT)


def signs(judge: Encoder, analysis: Analysis, sentence: str, support: Support) -> Scores:
    """1, the log odds of entailment and of contradiction, stitching, and nearness in meaning.

    The model is too easily satisfied by a sentence that is stitched from the phrases of
    several others, and too strict with a paraphrase.
    """
    ((against, entailed, neutral),) = judge.pair_logits(
        [(_premise(analysis, support.rows), sentence)]
    )
    return np.array(
        [
            1,
            entailed - np.logaddexp(against, neutral),
            against - np.logaddexp(entailed, neutral),
            support.copied * (len(support.rows) > 1),
            support.likeness,
        ]
    )


def _premise(analysis: Analysis, rows: Sequence[int]) -> str:
    """The rows in order, with who says each, and after any that they point back to."""
    before = {row - 1 for row in rows if points_back(analysis, row)}
    lines = []
    for row in sorted({*rows, *before}):
        text, speaker = closed(spoken(analysis, row)), speaker_of(analysis, row)
        lines.append(_reported(speaker, text) if speaker else text)
    return " ".join(lines)


def _reported(speaker: str, text: str) -> str:
    """The model does not see that "I" is the one who speaks, so the name takes its place."""
    named = _SELF.sub(lambda own: speaker + _VERBS.get(own[1], ""), text)
    return f'{speaker} said: "{text}"' + f" {named}" * (named != text)
