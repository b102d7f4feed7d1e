"""The English dictionary: which words there are, and each one's lemma.

It is simplemma's, as a hash table that is searched just as it lies in its file, so that a command
that starts cold has nothing to parse. The file has where each bucket starts, and then the buckets,
with "|word lemma" for each of their words. A word that is its own lemma has none.
"""

from collections.abc import Mapping
from functools import cache
from itertools import accumulate
from zlib import crc32

import numpy as np

from gistmill_engine.models import trained

FILE = trained.FOLDER / "dictionary.bin"
_BUCKETS = 1 << 15


def listed_lemma(word: str) -> str | None:
    """Of the word exactly as it is written, or None if it is not listed so."""
    starts, data = _table()
    entry = f"|{word} ".encode("utf-8", "surrogatepass")
    bucket = crc32(entry) % _BUCKETS
    _, found, rest = data[starts[bucket] : starts[bucket + 1]].partition(entry)
    return (rest.partition(b"|")[0].decode() or word) if found else None


def may_be_a_name(word: str) -> bool:
    """Of a word with a capital: unless only its lower-case form is listed."""
    return bool(listed_lemma(word)) or not listed_lemma(word.lower())


def lemma_of(word: str) -> str | None:
    """Of a lower-case word, which may be listed as a name."""
    return listed_lemma(word) or listed_lemma(word.capitalize())


def packed(lemmas: Mapping[str, str]) -> bytes:
    """What `FILE` holds for these words."""
    buckets = [b""] * _BUCKETS
    for word, lemma in sorted(lemmas.items()):
        entry = f"|{word} ".encode()
        buckets[crc32(entry) % _BUCKETS] += entry + (b"" if lemma == word else lemma.encode())
    starts = accumulate(map(len, buckets), initial=4 * (_BUCKETS + 1))
    return b"".join([np.fromiter(starts, "<u4").tobytes(), *buckets])


@cache
def _table() -> tuple[memoryview, bytes]:
    data = FILE.read_bytes()
    return np.frombuffer(data, "<u4", _BUCKETS + 1).astype(np.uint32).data, data
