"""Learning from English words what the networks, which never see a word, get wrong.

Each fit also gives every text's values as learnt without that text. The next network is
trained on those, or it would trust them more than a new text warrants.
"""

import re
from collections import Counter

import numpy as np
from scipy.optimize import nnls
from scipy.sparse import csr_array, diags_array, vstack
from scipy.sparse.linalg import LinearOperator, cg

from gistmill_engine.arrays import Scores, probability
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.finding.ranker.phrases import Cues, CueWords, scale, shapes, slots
from gistmill_engine.text.stop_words import stop_words
from training.ranker.examples import Example

_BIAS_SHRINKAGE = 5.0
_SMALLEST_BIAS = 0.06
_WORDS = 7000
_CUES = 40_000
_RIDGE_PENALTY = 25.0
FOLDS = 4


def fit_term_biases(
    examples: list[Example], log_odds: list[Scores]
) -> tuple[dict[str, float], list[Scores]]:
    """One Newton step of penalized logistic regression for each term."""
    index: dict[str, int] = {}
    terms = [
        np.array([index.setdefault(term, len(index)) for term in each.outline.analysis.terms])
        for each in examples
    ]
    errors, variances = np.zeros((2, FOLDS, len(index)))
    for each, ids, odds in zip(examples, terms, log_odds, strict=True):
        if not each.stripped:
            expected = probability(odds)
            errors[each.number % FOLDS, ids] += each.terms_used - expected
            variances[each.number % FOLDS, ids] += expected * (1 - expected)
    error, variance = errors.sum(axis=0), variances.sum(axis=0) + _BIAS_SHRINKAGE
    unseen = ((error - errors) / (variance - variances)).clip(-3, 2.5)
    biases = (error / variance).clip(-3, 2.5)
    # A term that only a text or two has would teach their subject, and copy their words.
    kept = (np.abs(biases) >= _SMALLEST_BIAS) & (np.bincount(np.concatenate(terms)) >= 8)
    return (
        {term: float(biases[at]) for term, at in index.items() if kept[at]},
        [
            (unseen[each.number % FOLDS] * kept)[ids]
            for each, ids in zip(examples, terms, strict=True)
        ],
    )


def choose_cues(texts: list[Outline], weights: list[float]) -> tuple[CueWords, Cues]:
    """The words and cues that most texts have."""
    votes = np.sqrt(weights)
    spread: Counter[str] = Counter()
    for text, vote in zip(texts, votes.tolist(), strict=True):
        spread.update(dict.fromkeys(shapes(text.analysis.tokens.forms), vote))
    vocabulary = CueWords(sorted(word for word, _ in spread.most_common(_WORDS) if word))
    found = [np.unique(vocabulary.cues(text)[0]) for text in texts]
    distinct, which = np.unique(np.concatenate(found), return_inverse=True)
    totals = np.bincount(which, np.repeat(votes, list(map(len, found))))
    common = distinct[np.argsort(-totals, kind="stable")[:_CUES]]
    return vocabulary, Cues(np.sort(common[np.unique(slots(common), return_index=True)[1]]))


def cue_table(vocabulary: CueWords, cues: Cues, text: Outline) -> csr_array:
    """A row for each sentence, whose product with a row of weights is what WordingModel gives."""
    own, rows = vocabulary.cues(text)
    columns, known = cues.find(own)
    cells = (scale(text)[rows[known]], (rows[known], columns))
    return csr_array(cells, shape=(text.analysis.sentence_count, len(cues.listed)))


def fit_wording(
    examples: list[Example], tables: list[csr_array], weights: list[float], errors: list[Scores]
) -> tuple[Scores, list[Scores]]:
    """Ridge regression of each sentence's error on its cues."""
    table, sizes = csr_array(vstack(tables)), [len(each.merit) for each in examples]
    pull = np.repeat(np.divide(weights, sizes), sizes)
    pull = (pull / pull.mean()) ** 0.35
    folds = np.repeat([each.number % FOLDS for each in examples], sizes)
    targets, unseen = np.concatenate(errors), np.zeros(len(folds))
    for fold in range(FOLDS):
        held = folds == fold
        unseen[held] = table[held] @ ridge(table[~held], targets[~held], pull[~held])
    return (
        ridge(table, targets, pull),
        [part - part.mean() for part in np.split(unseen, np.cumsum(sizes)[:-1])],
    )


def fit_stop_word_rates(
    examples: list[Example], weights: list[float]
) -> dict[str, dict[str, list[float]]]:
    """A line from each word's share of a text to its share of the summary, by least squares."""
    words = sorted(stop_words("en"))

    def shares(text: str) -> Scores:
        uses = Counter(re.findall(r"[\w']+", text.lower()))
        return np.asarray(np.array([uses[word] for word in words]) / max(uses.total(), 1))

    def lines(kinds: set[str]) -> dict[str, list[float]]:
        kept = [at for at, each in enumerate(examples) if each.kind in kinds and not each.stripped]
        if not kept:
            return {}
        pull = np.sqrt([weights[at] for at in kept])[:, None]
        texts = pull * [shares(" ".join(examples[at].outline.analysis.texts)) for at in kept]
        summaries = pull * [shares(examples[at].summary) for at in kept]
        return {
            word: nnls(np.column_stack((text, pull)), summary)[0].round(5).tolist()
            for word, text, summary in zip(words, texts.T, summaries.T, strict=True)
            if summary.any()
        }

    written = lines({"news", "papers", "bills"})
    return {"written": written, "spoken": lines({"meetings"}) or written}


def ridge(
    table: csr_array,
    targets: Scores,
    pull: Scores,
    penalty: float = _RIDGE_PENALTY,
    rounds: int = 20,
) -> Scores:
    """Each row counts as the square of its `pull`."""
    table = diags_array(pull) @ table
    shape = (table.shape[1],) * 2
    normal = LinearOperator(shape, lambda x: table.T @ (table @ x) + penalty * x)
    scaling = diags_array(1 / ((table * table).sum(axis=0) + penalty))
    return np.asarray(cg(normal, table.T @ (targets * pull), maxiter=rounds, M=scaling)[0])
