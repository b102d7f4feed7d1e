"""Both models. The second learns from what the first makes of conversations new to it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gistmill_engine.insights.likeness import Likeness
from gistmill_engine.insights.minutes import candidates
from gistmill_engine.insights.minutes.items import Item
from training.minutes import merit
from training.minutes.examples import Conversation
from training.minutes.scoring import Sentences

FOLDS = 4


class Training:
    def __init__(self, conversations: Sequence[Conversation], likeness: Likeness) -> None:
        if not likeness.is_by_meaning:
            raise RuntimeError("Training needs the model `minilm`, which could not be had.")
        self.conversations, self._sentences = conversations, Sentences(conversations)
        self._folds = np.arange(len(conversations)) % FOLDS
        models = [self._sentences.fitted(self._folds != fold) for fold in range(FOLDS)]
        self.items = [
            candidates(own.lines, models[fold], likeness)
            for own, fold in zip(conversations, self._folds, strict=True)
        ]

    def model(self) -> dict[str, Any]:
        return self._sentences.fitted(self._folds >= 0) | {
            "by meaning": merit.fitted(self._examples(), by_meaning=True),
            "by words": merit.fitted(self._examples(), by_meaning=False),
        }

    def model_without(self, fold: int) -> dict[str, Any]:
        """What weighs the `items` of every fourth conversation from this one, and saw none."""
        return {"by meaning": merit.fitted(self._examples(fold), by_meaning=True)}

    def _examples(self, without: int | None = None) -> Iterator[tuple[Conversation, Item]]:
        for own, items, fold in zip(self.conversations, self.items, self._folds, strict=True):
            if fold != without:
                yield from ((own, item) for item in items)
