"""Training the judge: first what wording alone says, and then the network that weighs it."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array, vstack

from gistmill_engine.arrays import Scores
from gistmill_engine.finding.ranker.features import Features
from gistmill_engine.finding.ranker.judge import evidence, further_evidence
from gistmill_engine.finding.ranker.network import Network, table_of
from gistmill_engine.finding.ranker.outline import Outline
from training.ranker.cases import BOILERPLATE, POINT, SIDES, UNCLEAR, Case
from training.ranker.fitting import Group, fit, logistic_slope
from training.ranker.lexicon import FOLDS, ridge
from training.ranker.teacher import Embed, guesses

_PENALTY = 2.0
# How much a guess counts in learning wording, against 1 for a label.
_GUESSED = 0.25
_KIND_PENALTY = 0.05
# Labels went mostly to likely sentences, so the teacher expects too many points among the rest.
_GUESS_WORTH = np.array([1, 1, 0.6])
_ROUNDS = 40
_GROUP_ROWS = 24
_EXCERPT = 14
# The layers of each side's network.
_HIDDEN = (16,), (12,), (32, 12)
# Boilerplate is the same wherever it stands, so its network is not told a sentence's rank or place.
_SIGNS_OF_BOILERPLATE = """
    boilerplate boilerplate_nearby boilerplate_of_section point copies like_all symbols numbers
    brackets colons question opens_with_mark is_item en_length en_capitals en_letters en_commas
    en_opens_in_lower_case en_full_stop en_stutters unclear ending
""".split()
_SIGNS_OF_UNFITNESS = """
    unclear_nearby ending_before text_endings open_bracket opens_block block_size place left
    place_in_section new_share lone_share carried_over density relative_length text_spoken
    text_size en_text_sentence_length
""".split()


def fit_judge_wording(
    cases: list[Case], tables: list[csr_array], embed: Embed
) -> tuple[Scores, list[Scores]]:
    """Each cue's weights for each side, and each text's values as learnt without it.

    Fills in the chances of the working documents' other sentences."""
    sizes = [len(case.labelled) for case in cases]
    table, folds = csr_array(vstack(tables)), np.repeat(np.arange(len(cases)) % FOLDS, sizes)
    chances = np.concatenate([case.chances for case in cases])
    weights = np.concatenate([case.weights for case in cases])
    labelled = np.concatenate([case.labelled for case in cases])
    is_working = np.repeat([case.kind == "working" for case in cases], sizes)
    guessed = is_working & ~labelled & weights.any(axis=1)
    texts = np.array([text for case in cases for text in case.outline.analysis.texts], object)
    teaching = np.zeros(len(texts), dtype=bool)
    teaching[labelled.nonzero()[0][np.unique(texts[labelled], return_index=True)[1]]] = True
    read = teaching | guessed
    vectors = embed(texts[read].tolist())
    taught = guesses(vectors, table[read], teaching[read], chances[read], folds[read])

    learnt, unseen = np.zeros((len(SIDES), table.shape[1])), np.zeros((len(SIDES), len(folds)))
    for fold, guess in enumerate(taught):
        held = folds == fold
        chances[guessed] = guess[guessed[read]] * _GUESS_WORTH
        for side in SIDES:
            kept = ~held & (weights[:, side] > 0)
            pull = np.sqrt(np.where(guessed, _GUESSED, weights[:, side])[kept])
            learnt[side] = ridge(table[kept], chances[kept, side] - 0.15, pull, _PENALTY, _ROUNDS)
            unseen[side, held] = table[held] @ learnt[side]
    for case, own in zip(cases, np.split(chances, np.cumsum(sizes)[:-1]), strict=True):
        case.chances[:] = own
    return learnt, np.split(unseen, np.cumsum(sizes)[:-1], axis=1)


def fit_kind(cases: list[Case], tables: list[csr_array]) -> Scores:
    """Weights whose mean over a text is 0.5 for a working document, and -0.5 for the rest."""
    means = vstack([csr_array(np.full((1, t.shape[0]), 1 / t.shape[0])) @ t for t in tables])
    working = np.array([case.kind not in ("referenced", "minutes") for case in cases])
    return ridge(csr_array(means), working - 0.5, np.ones(len(cases)), _KIND_PENALTY)


def fit_judge(
    cases: list[Case],
    wordings: list[Scores],
    rank: Callable[[Outline], tuple[Scores, Features]],
    steps: int,
    seed: int,
) -> list[Network]:
    """The networks for boilerplate, for what is unfit to quote and for the point."""
    chance = np.random.default_rng(seed)
    groups: list[list[Group]] = [[] for _ in SIDES]
    for case, wording in _with_excerpts(cases, wordings, chance):
        ranks, known = rank(case.outline)
        known |= evidence(case.outline, *wording)
        known |= further_evidence(case.outline, ranks, known)
        inputs = _SIGNS_OF_BOILERPLATE, _SIGNS_OF_BOILERPLATE + _SIGNS_OF_UNFITNESS, list(known)
        targets, weights = case.chances.copy(), case.weights.copy()
        # A sentence is unfit if it is unclear or boilerplate.
        targets[:, UNCLEAR] += targets[:, BOILERPLATE]
        # The teacher cannot see where a sentence stands, so this network learns from labels alone.
        weights[:, UNCLEAR] *= case.labelled
        for side in SIDES:
            if total := weights[:, side].sum():
                table = table_of(known, inputs[side], len(ranks))
                # A batch takes whole groups, so each is a small draw of the text's rows.
                shape = int(total // 4) + 1, _GROUP_ROWS
                for rows in chance.choice(len(ranks), shape, p=weights[:, side] / total):
                    groups[side].append(Group(table[rows], targets[rows, side], total / shape[0]))
    return [
        fit(inputs[side], groups[side], logistic_slope, _HIDDEN[side], steps, seed)
        for side in SIDES
    ]


def _with_excerpts(
    cases: list[Case], wordings: list[Scores], chance: np.random.Generator
) -> Iterator[tuple[Case, Scores]]:
    """Few of the working documents are short, so excerpts of them stand in for those that are."""
    for case, wording in zip(cases, wordings, strict=True):
        if case.kind != "written":
            yield case, wording
        if case.kind == "working" and len(case.labelled) > 2 * _EXCERPT:
            odds = case.weights[:, POINT] / case.weights[:, POINT].sum()
            rows = np.sort(chance.choice(len(odds), _EXCERPT, replace=False, p=odds))
            if excerpt := case.excerpt(rows):
                yield excerpt, wording[:, rows]
