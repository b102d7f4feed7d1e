"""Spreading the labels to the sentences that have none, by their meaning.

A few thousand labels leave most wordings unseen. A sentence encoder knows which sentences are
alike, but is too slow and large for `auto`. So kernel ridge regression on its vectors and on the
cues guesses at the other sentences, and the judge learns from those guesses too.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import solve
from scipy.sparse import csr_array

from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.context import Context
from gistmill_engine.models.encoders import load_encoder
from gistmill_shared.schemas.engine_settings import EngineSettings
from training.ranker.lexicon import FOLDS

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

_CUES_WORTH = 0.35
_CHUNK = 4000
_CHARACTERS = 200


def sentence_encoder() -> Embed:
    """Remembers its vectors, since cross-validation asks for the same ones many times."""
    known: dict[str, NDArray[np.float32]] = {}

    def embed(texts: Sequence[str]) -> NDArray[np.float32]:
        openings = [text[:_CHARACTERS] for text in texts]
        if new := [text for text in dict.fromkeys(openings) if text not in known]:
            with TemporaryDirectory() as scratch:
                encoder = load_encoder("minilm", Context(EngineSettings(), Path(scratch)))
            known.update(zip(new, encoder.vectors(new), strict=True))
        return np.array([known[text] for text in openings])

    return embed


def guesses(
    vectors: NDArray[np.float32],
    table: csr_array,
    labelled: Flags,
    chances: Scores,
    folds: Integers,
) -> Scores:
    """Every row's chances, once from the labels outside each fold, and last from all of them."""
    known, cues = vectors[labelled], table[labelled]
    kernel = _likeness(known, known) + _CUES_WORTH * (cues @ cues.T).toarray().astype(np.float32)
    kernel[np.diag_indices(len(known))] += 1
    targets = chances[labelled].astype(np.float32)
    duals = np.zeros((len(known), FOLDS + 1, targets.shape[1]), dtype=np.float32)
    for fold in range(FOLDS + 1):
        kept = folds[labelled] != fold
        duals[kept, fold] = solve(kernel[kept][:, kept], targets[kept], assume_a="pos")
    flat = duals.reshape(len(known), -1)
    chunks = np.array_split(vectors, len(vectors) // _CHUNK + 1)
    guessed = np.concatenate([_likeness(chunk, known) @ flat for chunk in chunks])
    guessed = guessed + _CUES_WORTH * (table @ (cues.T @ flat))
    return np.asarray(guessed.reshape(-1, *duals.shape[1:]).transpose(1, 0, 2).clip(0, 1))


def _likeness(some: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.asarray(np.exp(2 * (some @ others.T - 1)))
