"""Which English words are nouns, by NLTK's n-gram taggers."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from nltk.tag import AffixTagger, BigramTagger, DefaultTagger, RegexpTagger, UnigramTagger

from gistmill_engine.arrays import Flags
from gistmill_engine.models import trained
from gistmill_engine.text.tokens import Tokens


def find_nouns(tokens: Tokens) -> Flags:
    tags = (tag for words in words_to_tag(tokens) for _, tag in _tagger().tag(words))
    return np.fromiter((tag.startswith("NN") for tag in tags), bool, len(tokens.ids))


def words_to_tag(tokens: Tokens) -> Iterator[list[str]]:
    """Each row's words. A capital is kept only past the first word, where it marks a name."""
    forms = [form.replace("’", "'") for form in tokens.forms]
    spellings = forms + [form.capitalize() for form in forms]
    named = tokens.capitalized & (np.diff(tokens.rows, prepend=-1) == 0)
    ids = tokens.ids + len(forms) * named
    for first, last in pairwise(tokens.offsets.tolist()):
        yield [spellings[index] for index in ids[first:last].tolist()]


def shape_tagger(endings: Any) -> Any:
    """For a word that the training text lacks: by its first character, or else by `endings`."""
    return RegexpTagger([(r"\d", "CD"), (r"[A-Z]", "NNP")], backoff=endings)


@cache
def _tagger() -> Any:
    model = trained.read(trained.shipped("tagger"))
    endings = AffixTagger(model=model["endings"], backoff=DefaultTagger("NN"))
    words = UnigramTagger(model=model["words"], backoff=shape_tagger(endings))
    pairs = {(tuple(before), word): tag for before, word, tag in model["pairs"]}
    return BigramTagger(model=pairs, backoff=words)
