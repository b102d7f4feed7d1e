"""TF-IDF against a background corpus, over nouns, with the title's words and a sentence's place."""

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.corpus import load_table
from gistmill_engine.text.nouns import find_nouns
from gistmill_engine.text.tokens import terms_of

_TITLE_WEIGHT = 0.1


def score(analysis: Analysis, context: Context) -> Scores:
    """Each source is a document of its own."""
    table = context.settings.corpus_table
    idf = load_table(table).idf(analysis.terms) if table else analysis.rarity
    tokens, nouns = analysis.tokens, find_nouns(analysis.tokens)
    scores = []
    for title, own in zip(analysis.titles, analysis.source_rows, strict=True):
        first, last, count = own.start, own.stop, own.stop - own.start
        places = np.arange(tokens.offsets[first], tokens.offsets[last])
        places = places[tokens.columns[places] >= 0]
        columns, rows = tokens.columns[places], tokens.rows[places] - first
        _, terms, frequencies = np.unique(columns, return_inverse=True, return_counts=True)
        tfidf = frequencies[terms] * idf[columns] / (idf[columns].sum() or 1)
        weights = np.bincount(rows, tfidf * nouns[places], count)
        shares = _title_shares(analysis, title, first, last)
        scores.append((weights + _TITLE_WEIGHT * shares) * np.arange(1, count + 1) / max(count, 1))
    return np.concatenate(scores)


def _title_shares(analysis: Analysis, title: str | None, first: int, last: int) -> Scores:
    if not title or not (terms := set(terms_of(title, analysis.language))):
        return np.zeros(last - first)
    rows, columns, _, offsets = analysis.entries
    own = slice(offsets[first], offsets[last])
    shared = np.isin(columns[own], analysis.columns_of(title))
    return np.bincount(rows[own] - first, shared, last - first) / len(terms)
