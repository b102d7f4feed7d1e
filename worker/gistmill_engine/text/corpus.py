"""The background corpus: in how many of its texts each English term occurs."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from pydantic import PositiveInt

from gistmill_engine.arrays import Scores
from gistmill_engine.models import trained
from gistmill_engine.text.tokens import tokenize
from gistmill_engine.text.word_tables import WordTable
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import Schema


class CorpusTable(Schema):
    """A term that is not listed counts as occurring in one text."""

    texts: PositiveInt
    frequencies: dict[str, PositiveInt]

    def idf(self, terms: Sequence[str]) -> Scores:
        return np.asarray(np.log(self.texts / self._table(terms)))

    @cached_property
    def _table(self) -> WordTable:
        return WordTable(self.frequencies, self.frequencies.values(), otherwise=1)


def write_table(texts: Iterable[str], file: Path) -> int:
    """Returns the number of texts."""
    frequencies: Counter[str] = Counter()
    count = 0
    for text in texts:
        frequencies.update(tokenize([text], "en").terms)
        count += 1
    if count < 2:
        raise GistmillError(
            "no_text", f"A corpus table needs at least two texts to compare, and there are {count}."
        )
    repeated = {term: frequency for term, frequency in frequencies.items() if frequency > 1}
    trained.write(file, CorpusTable(texts=count, frequencies=repeated).model_dump())
    return count


@cache
def shipped_table() -> CorpusTable:
    return CorpusTable.model_construct(**trained.read(trained.shipped("corpus")))


def load_table(file: Path) -> CorpusTable:
    """An operator's own."""
    try:
        return _read_table(file, file.stat().st_mtime_ns)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or "it is not a corpus table"
        raise GistmillError(
            "missing_model",
            f"Cannot read the corpus table {file.name}: {cause}. "
            "Build it with `gistmill corpus-table`, or unset GISTMILL_CORPUS_TABLE.",
        ) from None


@lru_cache(maxsize=2)
def _read_table(file: Path, modified: int) -> CorpusTable:
    """Keyed by `modified` too, so that a rebuilt table is used without a restart."""
    return CorpusTable.model_validate(trained.read(file))
