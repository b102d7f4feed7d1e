"""Which English words are nouns, by the tables of the n-gram taggers that NLTK trained."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from gistmill_engine.arrays import Flags
from gistmill_engine.models import trained
from gistmill_engine.text.tokens import Tokens

# For a word that the training text lacks: by its first character, or else by its ending.
SHAPES = [(r"\d", "CD"), (r"[A-Z]", "NNP")]
ENDING, SHORTEST_STEM = 3, 2


def find_nouns(tokens: Tokens) -> Flags:
    tags = (tag for words in words_to_tag(tokens) for tag in tags_of(words))
    return np.fromiter((tag.startswith("NN") for tag in tags), bool, len(tokens.ids))


def words_to_tag(tokens: Tokens) -> Iterator[list[str]]:
    """Each row's words. A capital is kept only past the first word, where it marks a name."""
    forms = [form.replace("’", "'") for form in tokens.forms]
    spellings = forms + [form.capitalize() for form in forms]
    named = tokens.capitalized & (np.diff(tokens.rows, prepend=-1) == 0)
    ids = tokens.ids + len(forms) * named
    for first, last in pairwise(tokens.offsets.tolist()):
        yield [spellings[index] for index in ids[first:last].tolist()]


def tags_of(words: list[str]) -> Iterator[str]:
    """NLTK would give the same, but takes longer to import than a summary does."""
    model, tag = _model(), None
    for word in words:
        tag = model["pairs"].get((tag, word)) or model["words"].get(word) or _guess(word)
        yield tag


def _guess(word: str) -> str:
    for shape, tag in SHAPES:
        if re.match(shape, word):
            return tag
    ending = word[-ENDING:] if len(word) >= ENDING + SHORTEST_STEM else None
    return str(_model()["endings"].get(ending, "NN"))


@cache
def _model() -> dict[str, Any]:
    model: dict[str, Any] = trained.read(trained.shipped("tagger"))
    pairs = {(next(iter(before), None), word): tag for before, word, tag in model["pairs"]}
    return model | {"pairs": pairs}
