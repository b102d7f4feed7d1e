"""Vectors whose dot product says how alike two texts are: by meaning, or else by their words."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from gistmill_engine.context import Context
from gistmill_engine.models.encoders import Encoder, Floats, Progress, load_encoder
from gistmill_engine.models.store import carrying_on
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.tokens import tokenize
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.results import Notice

_HASHED_COLUMNS = 4096
_BY_WORDS = "Minutes and themes matched sentences by their words, not their meaning."


class Likeness:
    """Loads the encoder when first asked. If it cannot be had, adds a warning and does without."""

    def __init__(self, analysis: Analysis, context: Context, warnings: list[Notice]) -> None:
        self._analysis, self._context, self._warnings = analysis, context, warnings
        self._encoder: Encoder | None = None
        self._idf: dict[str, float] | None = None

    @property
    def is_by_meaning(self) -> bool:
        if self._encoder is None and self._idf is None:
            analysis = self._analysis
            name = "minilm" if analysis.language == "en" else "minilm-multilingual"
            try:
                self._encoder = load_encoder(name, self._context)
            except GistmillError as error:
                self._warnings.append(carrying_on(error, _BY_WORDS))
                self._idf = dict(zip(analysis.terms, analysis.idf.tolist(), strict=True))
        return self._encoder is not None

    def vectors(self, texts: Sequence[str], progress: Progress | None = None) -> Floats:
        if self.is_by_meaning and self._encoder:
            return self._encoder.vectors(texts, progress)
        tokens, idf = tokenize(texts, self._analysis.language), self._idf or {}
        hashes = np.array([crc32(term.encode()) for term in tokens.terms], np.int64)
        weights = np.array([idf.get(term, 0) for term in tokens.terms]) * (hashes % 2 * 2 - 1)
        rows, terms = tokens.rows[tokens.columns >= 0], tokens.columns[tokens.columns >= 0]
        vectors = np.zeros((len(texts), _HASHED_COLUMNS), np.float32)
        np.add.at(vectors, (rows, hashes[terms] // 2 % _HASHED_COLUMNS), weights[terms])
        return unit(vectors)


def unit(vectors: Floats) -> Floats:
    """Each row at length 1, or 0 if it was."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)
