"""Sentence vectors, each made once and kept with its document."""

import hashlib
from collections.abc import Sequence

import numpy as np

from gistmill_engine.context import Context
from gistmill_engine.models.encoders import Encoder, Floats, Progress

_WIDTH = 384
# A vector is kept under a hash of its text, so a change in how sentences are split does no harm.
_KEPT = np.dtype([("key", "<u8"), ("vector", "i1", _WIDTH)])


class Vectors:
    def __init__(self, model: str, encoder: Encoder, context: Context) -> None:
        self._name, self.encoder, self._context = f"vectors-{model}", encoder, context
        self._known: dict[int, dict[int, bytes]] = {}
        self._changed: set[int] = set()

    def missing(self, texts: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
        """Of texts that each come with their source, those that have no vector yet."""
        return [own for own in dict.fromkeys(texts) if _key(own[1]) not in self._of(own[0])]

    def of(self, texts: Sequence[tuple[int, str]], progress: Progress | None = None) -> Floats:
        if missing := self.missing(texts):
            made = self.encoder.vectors([text for _, text in missing], progress)
            rounded = (127 * made / np.abs(made).max(axis=1, keepdims=True)).round().astype(np.int8)
            for (source, text), vector in zip(missing, rounded, strict=True):
                self._known[source][_key(text)] = vector.tobytes()
                self._changed.add(source)
        kept = b"".join(self._known[source][_key(text)] for source, text in texts)
        vectors = np.frombuffer(kept, np.int8).reshape(-1, _WIDTH).astype(np.float32)
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def keep(self) -> None:
        while self._changed:
            source = self._changed.pop()
            rows = (key.to_bytes(8, "little") + own for key, own in self._known[source].items())
            self._context.keep_derived(source, self._name, b"".join(rows))

    def _of(self, source: int) -> dict[int, bytes]:
        if source not in self._known:
            kept = np.frombuffer(self._context.derived(source, self._name) or b"", _KEPT)
            vectors = map(np.ndarray.tobytes, kept["vector"])
            self._known[source] = dict(zip(kept["key"].tolist(), vectors, strict=True))
        return self._known[source]


def _key(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "little")
