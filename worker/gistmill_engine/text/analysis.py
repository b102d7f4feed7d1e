"""Text split and counted once, for every method and extra to share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from gistmill_engine.text.language import detect_language
from gistmill_engine.text.sentences import split_block
from gistmill_engine.text.terms import WORD, term_finder
from gistmill_shared.schemas.documents import Document

Scores = NDArray[np.float64]
Integers = NDArray[np.int64]


@dataclass(frozen=True)
class Analysis:
    """The candidate sentences of all the documents, in source order, one to a row."""

    documents: Sequence[Document]
    language: str
    texts: list[str]
    sources: Integers
    starts: Integers
    ends: Integers
    words: Integers
    terms: list[str]
    # How often each term (column) occurs in each sentence (row).
    counts: csr_array

    @property
    def sentence_count(self) -> int:
        return len(self.texts)

    @cached_property
    def lengths(self) -> Scores:
        """Terms in each sentence."""
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def sentence_frequency(self) -> Integers:
        """Sentences that have each term."""
        return np.bincount(self.counts.indices, minlength=len(self.terms))

    @cached_property
    def vectors(self) -> csr_array:
        """TF-IDF rows of unit length, so that a dot product is a cosine."""
        weighted = self.counts * np.log1p(self.sentence_count / self.sentence_frequency)
        norms = np.sqrt((weighted * weighted).sum(axis=1))
        return csr_array(weighted / np.maximum(norms, 1e-12)[:, None])


def analyse(documents: Sequence[Document], language: str | None = None) -> Analysis:
    language = language or documents[0].language or detect_language(documents[0].text)
    spans = [
        (source, start, end)
        for source, document in enumerate(documents)
        for block in document.blocks
        for start, end in split_block(document.text, block, language)
    ]
    texts = [documents[source].text[start:end] for source, start, end in spans]
    term_of = term_finder(language)
    columns: dict[str, int] = {}
    words, indices, row_ends = [], [], [0]
    for text in texts:
        words.append(len(text.split()))
        terms = filter(None, map(term_of, WORD.findall(text.lower())))
        indices += [columns.setdefault(term, len(columns)) for term in terms]
        row_ends.append(len(indices))
    counts = csr_array((np.ones(len(indices)), indices, row_ends), (len(texts), len(columns)))
    counts.sum_duplicates()
    sources, starts, ends = np.array(spans, dtype=np.int64).reshape(-1, 3).T
    return Analysis(
        documents, language, texts, sources, starts, ends, np.array(words), list(columns), counts
    )
