"""Topic coverage: latent Dirichlet allocation (Blei, Ng and Jordan 2003), a sentence a document.

The topics take turns, the largest first, and each offers its best remaining sentence.
"""

import math

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.text.analysis import Analysis

_MAX_TOPICS = 8
_TOPIC_PRIOR = 0.1
_TERM_PRIOR = 0.1
_ROUNDS = 40
# Entries updated at once: few enough to stay in the processor's cache.
_BATCH = 4096


def score(analysis: Analysis, context: Context) -> Scores:
    count = analysis.sentence_count
    if not len(analysis.entries.counts):
        return np.zeros(count)
    topic_count = min(math.ceil(math.sqrt(count / 2)), _MAX_TOPICS)
    in_sentences, in_terms = fit(analysis, topic_count)
    sizes = in_terms.sum(axis=0)
    topics = in_sentences.argmax(axis=1)
    # How much of its topic's probability lies on the sentence's terms.
    entries = analysis.entries
    covered = analysis.sum_by_row((in_terms / sizes)[entries.columns, topics[entries.rows]])
    order = np.lexsort((-covered, topics))
    turns = np.empty(count)
    turns[order] = np.arange(count) - np.searchsorted(topics[order], topics[order])
    return np.asarray((covered > 0) / (turns + 2 - sizes[topics] / sizes.sum()))


def fit(analysis: Analysis, topic_count: int) -> tuple[Scores, Scores]:
    """How many words of each sentence, and of each term, belong to each topic.

    By collapsed variational Bayes (CVB0; Asuncion et al. 2009), which suits short documents.
    """
    rows, terms, counts = analysis.entries.rows, analysis.entries.columns, analysis.entries.counts

    def totals(beliefs: Scores) -> tuple[Scores, Scores]:
        words = beliefs * counts
        return np.array(list(map(analysis.sum_by_row, words))), np.array(
            list(map(analysis.sum_by_term, words))
        )

    # A row for each topic, and a column for each entry.
    beliefs = np.random.default_rng(42).dirichlet(np.ones(topic_count), len(counts)).T.copy()
    for _ in range(_ROUNDS):
        in_sentences, in_terms = totals(beliefs)
        sizes = in_terms.sum(axis=1, keepdims=True) + _TERM_PRIOR * len(analysis.terms)
        in_sentences += _TOPIC_PRIOR
        in_terms += _TERM_PRIOR
        for start in range(0, len(counts), _BATCH):
            batch = slice(start, start + _BATCH)
            own = beliefs[:, batch]
            fresh = in_sentences.take(rows[batch], axis=1) - own
            fresh *= in_terms.take(terms[batch], axis=1) - own
            fresh /= sizes - own
            np.divide(fresh, fresh.sum(axis=0), out=own)
    in_sentences, in_terms = totals(beliefs)
    return in_sentences.T, in_terms.T
