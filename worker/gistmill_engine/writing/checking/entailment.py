"""Whether an English sentence follows from its support, as a small entailment model judges."""

import re
from collections.abc import Sequence

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.models.encoders import Encoder
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.cohesion import points_back
from gistmill_engine.writing.checking.splices import splice_of
from gistmill_engine.writing.checking.support import Support, with_speaker
from gistmill_engine.writing.claims import speaker_of, spoken
from gistmill_engine.writing.wording import closed

# For `signs`, from `python -m training.entailment`.
_WEIGHTS = np.array([-0.4, 0.36, -0.2, -3.33, -0.99, -0.67, 0.51])
# A text does not say that it says something, so the model would find no support for this.
_FRAME = re.compile(
    r"(?:In th(?:e|is) \w+, )?(?:The |These |This )?(?:text|article|paper|document"
    r"|conversation|discussion|(?:author|writer|speaker|participant|reviewer|customer|user)s?"
    r"|people) (?:also |all )?(?:sa(?:ys?|id)|(?:stat|not|argu|describ)e[sd]?|discuss(?:e[sd])?"
    r"|(?:report|mention|explain|caution)(?:s|ed)?|(?:center|centre?|focus)e?[sd]? (?:on|around))"
    r" (?:that )?",
    re.IGNORECASE,
)
_SELF = re.compile(r"\bI(?:'(ll|m|ve|d))?\b")
_VERBS = {"ll": " will", "m": " is", "ve": " has", "d": " would"}


def follows(judge: Encoder, analysis: Analysis, sentence: str, support: Support) -> bool:
    return bool(signs(judge, analysis, sentence, support) @ _WEIGHTS > 0)


def signs(judge: Encoder, analysis: Analysis, sentence: str, support: Support) -> Scores:
    """1, the log odds of entailment and of contradiction, splicing, and nearness in meaning.

    The model reads the best row alone too, since more text can distract it. A splice counts by
    how much was copied: a paraphrase moves words about and means nothing by it.
    """
    if frame := _FRAME.match(sentence):
        sentence = sentence[frame.end() :]
    premises = dict.fromkeys(_premise(analysis, own) for own in (support.rows, support.rows[:1]))
    against, entailed, neutral = judge.pair_logits([(own, sentence) for own in premises]).T
    entailment = entailed - np.logaddexp(against, neutral)
    splice = splice_of(sentence, [with_speaker(analysis, row) for row in support.rows])
    return np.array(
        [
            1,
            entailment.max(),
            np.mean(against - np.logaddexp(entailed, neutral)),
            support.copied**2 * splice.is_swapped,
            support.copied**2 * splice.is_swapped * (entailment[-1] < 0),
            support.copied * np.log1p(splice.added),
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
